/* Call.run: fills in an algorithm's operands by its signature, and calls it without the GIL. */
#include "native.h"

#include "core/context.h"

typedef struct {
    py_call *call;
    const lw_signature *signature;
    int64_t count; /* of a selection */
    lw_operands operands;
} job;

static const lw_signature *find_signature(PyObject *name) {
    static PyObject *known;
    if (!known && !(known = PyDict_New())) return NULL;
    PyObject *number = PyDict_GetItem(known, name);
    if (number) return lw_signatures + PyLong_AsLong(number);
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    const lw_signature *signature = text ? lw_find_signature(text) : NULL;
    number = signature ? PyLong_FromSsize_t(signature - lw_signatures) : NULL;
    if (text && !signature) PyErr_Format(PyExc_ValueError, "there is no call %R", name);
    const bool is_stored = number && PyDict_SetItem(known, name, number) == 0;
    Py_XDECREF(number);
    return is_stored ? signature : NULL;
}

static bool to_count(PyObject *object, uint64_t *result) {
    const long long number = PyLong_AsLongLong(object);
    *result = (uint64_t)number;
    return number >= 0 || (!PyErr_Occurred() && FAIL(PyExc_ValueError, "the count %lld is negative", number));
}

static bool set(job *self, const lw_parameter *parameter, PyObject *object) {
    void *place = lw_place_of(&self->operands, parameter);
    const char *name = parameter->name;
    if (object == Py_None && parameter->kind <= LW_IS_limit) return memset(place, 0, sizeof(lw_array));
    switch (parameter->kind) {
    case LW_IS_array:
        if (object != Py_Ellipsis) return to_array(self->call, object, name, place);
        *(lw_array *)place = LW_HOST(&self->count, 1);
        return true;
    case LW_IS_function:
        return to_function(self->call, object, name,
                           self->signature == &lw_signatures[LW_CALL_for_each] ? MAY_WRITE : PEEKS, place);
    case LW_IS_value:
    case LW_IS_limit: return to_value(object, name, place);
    case LW_IS_number: return to_count(object, place);
    case LW_IS_bool: {
        const int truth = PyObject_IsTrue(object);
        *(lw_bool *)place = truth > 0;
        return truth >= 0;
    }
    default: return FAIL(PyExc_TypeError, "%s cannot be given from Python", name);
    }
}

/* The library takes a row_length of 0 for no rows, so empty ones go as segments. */
static void set_rows(job *self) {
    const layout *lead = &self->call->lead->layout;
    uint64_t rows = 1;
    for (int k = 0; k + 1 < lead->dimensions; k++) rows *= (uint64_t)lead->shape[k];
    if (rows == 1) return;
    const uint64_t length = (uint64_t)lead->shape[lead->dimensions - 1];
    const lw_parameter *option = lw_find_parameter(self->signature, length ? "row_length" : "segments");
    void *place = option ? lw_place_of(&self->operands, option) : NULL;
    if (place && length) *(uint64_t *)place = length;
    if (place && !length) *(lw_array *)place = lw_constant(LW_VALUE(0), rows + 1);
}

static bool fill(job *self, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords) {
    const lw_parameter *parameter = self->signature->parameters;
    for (Py_ssize_t k = 0; k < count || (parameter->name && !parameter->is_option); k++, parameter++) {
        if (k >= count || !parameter->name || parameter->is_option)
            return FAIL(PyExc_TypeError, "%s does not take %zd operands", self->signature->name, count);
        if (!set(self, parameter, arguments[k])) return false;
    }
    if (parameter->name) memset(&self->operands.options, 0, sizeof self->operands.options);
    if (self->call->has_rows) set_rows(self);
    for (Py_ssize_t k = 0, given = keywords ? PyTuple_Size(keywords) : 0; k < given; k++) {
        PyObject *value = arguments[count + k];
        if (value == Py_None) continue;
        const char *name = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(keywords, k), NULL);
        parameter = name ? lw_find_parameter(self->signature, name) : NULL;
        if (!parameter) return name && FAIL(PyExc_TypeError, "%s has no option %s", self->signature->name, name);
        if (!set(self, parameter, value)) return false;
    }
    const bool prepares =
        self->signature == &lw_signatures[LW_CALL_copy] || self->signature == &lw_signatures[LW_CALL_fill];
    return prepares || check_captures_used(self->call);
}

/* A graph's faults are reported by a wait after its replay. */
static lw_status invoke(const job *self, lw_context *ctx) {
    LW_TRY(lw_invoke(ctx, self->signature, &self->operands));
    const bool waits = self->call->must_wait || (ctx->device->may_have_faulted && !lw_is_capturing(ctx->device));
    return waits ? lw_wait(ctx) : LW_OK;
}

static bool copy_back(PyObject *copies) {
    for (Py_ssize_t k = 0; copies && k < PyList_Size(copies); k++) {
        PyObject *copy = PyList_GetItem(copies, k);
        PyObject *done =
            CALL_METHOD(assign, PyTuple_GetItem(copy, 0), PyTuple_GetItem(copy, 1), PyTuple_GetItem(copy, 2));
        if (!done) return false;
        Py_DECREF(done);
    }
    return true;
}

PyObject *run(PyObject *object, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords) {
    if (count < 1) return PyErr_Format(PyExc_TypeError, "run takes the name of a call");
    job self;
    self.call = (py_call *)object;
    self.signature = find_signature(arguments[0]);
    self.count = 0;
    lw_context *ctx = self.signature && fill(&self, arguments + 1, count - 1, keywords) ? context_of(self.call) : NULL;
    if (!ctx) return NULL;
    lw_status status;
    Py_BEGIN_ALLOW_THREADS;
    status = invoke(&self, ctx);
    Py_END_ALLOW_THREADS;
    const bool has_written = status == LW_OK || status == LW_ERROR_FAULT;
    return (!has_written || copy_back(self.call->copies)) && succeeds(status) ? PyLong_FromLongLong(self.count) : NULL;
}
