#ifndef LW_TOOLS_PRECOMPILE_PRECOMPILE_H
#define LW_TOOLS_PRECOMPILE_PRECOMPILE_H

/* Takes the arguments from the word "precompile" on, and returns the exit status, which is 2 for a wrong use. */
int precompile(int argc, char **argv);

#endif
