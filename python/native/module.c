/* The module, its names and its exceptions. */
#include "native.h"

interned_names names;
PyTypeObject *array_type, *call_type;
PyObject *older_keywords, *keywords_with_version, *dlpack_version;
static PyObject *compile_error, *data_error;

bool succeeds(lw_status status) {
    if (status == LW_OK) return true;
    PyObject *exception = status == LW_ERROR_ARGUMENT  ? PyExc_ValueError
                          : status == LW_ERROR_COMPILE ? compile_error
                          : status == LW_ERROR_FAULT   ? data_error
                          : status == LW_ERROR_MEMORY  ? PyExc_MemoryError
                                                       : PyExc_RuntimeError;
    return FAIL(exception, "%s", lw_last_error());
}

static PyObject *add_exception(PyObject *module, const char *name, const char *about, PyObject *bases) {
    PyObject *exception = bases ? PyErr_NewExceptionWithDoc(name, about, bases, NULL) : NULL;
    Py_XDECREF(bases);
    return exception && PyModule_AddObjectRef(module, strchr(name, '.') + 1, exception) == 0 ? exception : NULL;
}

static bool fill(PyObject *module) {
#define INTERN(name) \
    if (!(names.name = PyUnicode_InternFromString(#name))) return false;
    NAMES(INTERN)
    if (!(older_keywords = PyTuple_Pack(1, names.stream)) ||
        !(keywords_with_version = PyTuple_Pack(2, names.stream, names.max_version)) ||
        !(dlpack_version = Py_BuildValue("ii", DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION)))
        return false;
    array_type = (PyTypeObject *)PyType_FromSpec(&array_spec);
    call_type = array_type ? (PyTypeObject *)PyType_FromSpec(&call_spec) : NULL;
    if (!call_type || PyModule_AddType(module, array_type) || PyModule_AddType(module, call_type)) return false;
    compile_error = add_exception(module, "lanework.CompileError", "A mistake in a function's text.",
                                  PyTuple_Pack(1, PyExc_ValueError));
    if (!compile_error) return false;
    data_error = add_exception(module, "lanework.DataError", "A bad index, offset or edge, or a full output.",
                               PyTuple_Pack(2, PyExc_IndexError, PyExc_ValueError));
    return data_error && PyModule_AddStringConstant(module, "version", LW_VERSION) == 0;
}

PyMODINIT_FUNC PyInit__native(void) { // NOLINT(bugprone-reserved-identifier)
    static PyMethodDef functions[] = {
        {"begin", (PyCFunction)(void (*)(void))begin_call, METH_FASTCALL, NULL},
        {"wait", wait_for_contexts, METH_NOARGS, "wait()\n--\n\nWaits for this thread's calls on GPUs."},
        {"release", release_contexts, METH_NOARGS,
         "release()\n--\n\nWaits, and frees this thread's kernels and scratch memory. Graphs that hold them end."},
        {NULL, NULL, 0, NULL}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "lanework._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill(module)) Py_CLEAR(module);
    return module;
}
