/* The problem that heat.c and its two siblings solve: a sine wave, whose decay under the stencil is known exactly. */
#ifndef EXAMPLES_HEAT_PROBLEM_H
#define EXAMPLES_HEAT_PROBLEM_H

#include <math.h>
#include <stdio.h>

enum { POINTS = 10007, WAVES = 100, STEPS = 50, THREADS = 128, BLOCKS = POINTS / (16 * THREADS) + 1 };
static const double rate = 0.25;

static double start_at(int i) { return sin(2 * M_PI * WAVES * i / POINTS); }

/* Prints the largest error and returns an exit status. */
static int judge(const double *u) {
    const double angle = 2 * M_PI * WAVES / POINTS;
    const double decay = pow(1 + rate * (32 * cos(angle) - 2 * cos(2 * angle) - 30) / 12, STEPS);
    double worst = 0;
    for (int i = 0; i < POINTS; i++) {
        const double error = fabs(u[i] - decay * start_at(i));
        if (error > worst || isnan(error)) worst = error;
    }
    printf("After %d steps the wave has %.6f of its height; the largest error is %.1e.\n", STEPS, decay, worst);
    return !(worst < 1e-11);
}

#endif
