/* Asks _frameworks.py once about each type. */
#include "native.h"

static bool read_flag(PyObject *framework, const char *name, bool *flag) {
    PyObject *value = PyObject_GetAttrString(framework, name);
    *flag = value == Py_True;
    Py_XDECREF(value);
    return value;
}

/* DLPack's table of C functions, where the type offers one of our major version. */
static const DLPackExchangeAPI *exchange_of(PyObject *type) {
    PyObject *capsule = PyObject_GetAttrString(type, "__dlpack_c_exchange_api__");
    const DLPackExchangeAPI *table = capsule ? PyCapsule_GetPointer(capsule, "dlpack_exchange_api") : NULL;
    PyErr_Clear();
    Py_XDECREF(capsule);
    const bool suits = table && table->header.version.major == DLPACK_MAJOR_VERSION;
    return suits && table->dltensor_from_py_object_no_sync ? table : NULL;
}

static bool learn(PyObject *type, object_kind *kind) {
    PyObject *module = PyImport_ImportModule("lanework._frameworks");
    kind->framework = module ? PyObject_CallMethod(module, "framework_of", "O", type) : NULL;
    Py_XDECREF(module);
#define READ(flag) read_flag(kind->framework, #flag, &kind->flag)
    if (!kind->framework || !READ(is_scalar) || !READ(is_columns) || !READ(is_immutable) || !READ(has_streams) ||
        !READ(has_autograd))
        return false;
    kind->is_array = kind->is_columns || (!kind->is_scalar && PyObject_HasAttr(type, names.__dlpack__));
    kind->exchange = kind->has_streams ? exchange_of(type) : NULL;
    return true;
}

/* A type maps to the bytes of its kind, and both last for good. */
const object_kind *kind_of(PyObject *object) {
    static PyObject *kinds;
    PyObject *type = (PyObject *)Py_TYPE(object);
    if (!kinds && !(kinds = PyDict_New())) return NULL;
    PyObject *known = PyDict_GetItem(kinds, type);
    if (!known) {
        object_kind kind;
        PyObject *bytes = learn(type, &kind) ? PyBytes_FromStringAndSize((const char *)&kind, sizeof kind) : NULL;
        /* Another thread may have learnt it meanwhile. */
        known = bytes ? PyObject_CallMethod(kinds, "setdefault", "ON", type, bytes) : NULL;
        Py_XDECREF(known);
    }
    return known ? (const object_kind *)PyBytes_AsString(known) : NULL;
}
