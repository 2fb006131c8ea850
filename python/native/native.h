/* The C half of the Python package, which turns objects into operands and makes the call. _native.pyi describes it. */
#ifndef LW_PYTHON_NATIVE_H
#define LW_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "record/signature.h"
#include <dlpack/dlpack.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DIMENSIONS = 64, NO_AXIS = -1 };

/* Functions that return bool or a pointer set an exception when they fail. */
#define FAIL(exception, ...) (PyErr_Format(exception, __VA_ARGS__), false)

/* In module.c */

#define NAMES(X)         \
    X(__dlpack__)        \
    X(__dlpack_device__) \
    X(__array__)         \
    X(arranged)          \
    X(assign)            \
    X(contiguous)        \
    X(empty)             \
    X(finish)            \
    X(is_neg)            \
    X(item)              \
    X(max_version)       \
    X(requires_grad)     \
    X(stream)
#define NAME_MEMBER(name) PyObject *name;
typedef struct {
    NAMES(NAME_MEMBER)
} interned_names;
extern interned_names names;
/* The keywords of __dlpack__, before DLPack 1.0 and since; and our version. */
extern PyObject *older_keywords, *keywords_with_version, *dlpack_version;

/* Python 3.11 exports this too, but its headers offer it to the stable ABI only from 3.12. */
PyAPI_FUNC(PyObject *)
    PyObject_VectorcallMethod(PyObject *name, PyObject *const *arguments, size_t count, PyObject *keywords);

/* CALL_METHOD(name, object, arguments...) */
#define CALL_METHOD(name, ...)                                         \
    PyObject_VectorcallMethod(names.name, (PyObject *[]){__VA_ARGS__}, \
                              sizeof((PyObject *[]){__VA_ARGS__}) / sizeof(PyObject *), NULL)

/* Raises what a status other than LW_OK stands for. */
bool succeeds(lw_status status);

/* In frameworks.c */

/* What is known of a Python type. The flags are those of its Framework in _frameworks.py. */
typedef struct {
    PyObject *framework;
    const DLPackExchangeAPI *exchange; /* or NULL */
    bool is_array, is_scalar, is_columns, is_immutable, has_streams, has_autograd;
} object_kind;

const object_kind *kind_of(PyObject *object);

/* In dlpack.c, import.c and array.c */

typedef struct {
    DLDevice device; /* the host is {kDLCPU, 0} */
    void *stream;
} queue;

/* Where an array lies and what it holds. */
typedef struct {
    lw_array items;
    const object_kind *kind;
    bool is_plain; /* contiguous, and so `items` is set */
    bool is_read_only;
    int dimensions;
    int64_t shape[MAX_DIMENSIONS];
} layout;

/* One call of an algorithm, on the queue of the first array that it meets. */
typedef struct {
    PyObject_HEAD PyObject *kept; /* a list of all that its operands point into */
    PyObject *first, *captures;
    struct py_array *lead;
    PyObject *copies;      /* a list of (framework, out, its contiguous copy), or NULL */
    PyObject *orders;      /* the keys of dicts, by their sets; or NULL */
    PyObject *whole_shape; /* of a lead that was flattened, or NULL */
    const object_kind *kind;
    queue queue;
    int axis; /* that is moved to the end, or NO_AXIS */
    bool has_rows, must_wait;
    bool is_lead_direct;    /* it is the caller's own memory, as shaped, and can be written */
    uint64_t used_captures; /* a bit for each */
} py_call;

typedef struct py_array {
    PyObject_HEAD PyObject *object; /* as the caller gave or gets it; NULL for a view */
    int fresh_axis;                 /* where the last axis of a new array goes back to, or NO_AXIS */
    bool is_fresh;
    layout layout;
} py_array;

/* Captures are peeked at, or else may be written. A result is made, even of a framework whose arrays are immutable. */
typedef enum { READS, PEEKS, MAY_WRITE, WRITES, MAKES } access_mode;

typedef struct {
    const char *name;
    access_mode access;
    bool is_copy;
    int nesting; /* within columns */
} purpose;

extern PyTypeObject *array_type, *call_type;
extern PyType_Spec array_spec, call_spec;

/* Steals the reference, and passes on NULL. */
PyObject *keep(py_call *self, PyObject *object);
bool describe_memory(py_call *self, PyObject *object, purpose use, layout *found);
bool describe(py_call *self, PyObject *object, purpose use, layout *found);
/* The same, but it copies an array that is not plain, or whose `axis` must move. */
bool import(py_call *self, PyObject *object, const char *name, access_mode access, int axis, layout *found);
/* Once the call is on its way, the framework gets `copy` into `out`, or learns that `out` itself was written. */
bool assign_later(py_call *self, const object_kind *kind, PyObject *out, PyObject *copy);
py_array *new_array(PyObject *object);
PyObject *shape_of(const layout *of);

/* In operands.c */

bool to_array(py_call *self, PyObject *object, const char *name, lw_array *result);
bool to_value(PyObject *object, const char *name, lw_value *result);
bool to_function(py_call *self, PyObject *object, const char *name, access_mode captures, lw_function *result);
bool check_captures_used(const py_call *self);

/* In contexts.c */

/* This thread's context for the call's queue. */
lw_context *context_of(const py_call *self);
PyObject *wait_for_contexts(PyObject *module, PyObject *nothing);
PyObject *release_contexts(PyObject *module, PyObject *nothing);

/* In call.c and run.c */

PyObject *begin_call(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *run(PyObject *object, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords);

#endif
