/* The Array type: an operand that has been imported, or a view. */
#include "native.h"

py_array *new_array(PyObject *object) {
    py_array *self = PyObject_New(py_array, array_type);
    if (!self) return NULL;
    self->object = Py_XNewRef(object);
    self->fresh_axis = NO_AXIS;
    self->is_fresh = false;
    self->layout.dimensions = 0;
    return self;
}

static void destroy(PyObject *self) {
    Py_XDECREF(((py_array *)self)->object);
    PyObject_Free(self);
    Py_DECREF(array_type);
}

PyObject *shape_of(const layout *of) {
    PyObject *shape = PyTuple_New(of->dimensions);
    for (int k = 0; shape && k < of->dimensions; k++) {
        PyObject *length = PyLong_FromLongLong(of->shape[k]);
        if (!length || PyTuple_SetItem(shape, k, length)) Py_CLEAR(shape);
    }
    return shape;
}

static PyObject *get_shape(PyObject *self, void *unused) { return (void)unused, shape_of(&((py_array *)self)->layout); }

static PyObject *get_type(PyObject *self, void *unused) {
    return (void)unused, PyLong_FromUnsignedLong(lw_type_of(((py_array *)self)->layout.items));
}

static PyObject *get_result(PyObject *object, void *unused) {
    (void)unused;
    const py_array *self = (py_array *)object;
    /* Only NumPy has another kind of result for no axes. */
    if (!self->is_fresh || (self->fresh_axis == NO_AXIS && (self->layout.dimensions || self->layout.kind->has_streams)))
        return Py_NewRef(self->object ? self->object : Py_None);
    PyObject *axis = PyLong_FromLong(self->fresh_axis);
    PyObject *result = axis ? CALL_METHOD(finish, self->layout.kind->framework, self->object, axis) : NULL;
    Py_XDECREF(axis);
    return result;
}

static PyGetSetDef properties[] = {{.name = "shape", .get = get_shape},
                                   {.name = "type", .get = get_type},
                                   {.name = "result", .get = get_result},
                                   {.name = NULL}};
static PyType_Slot slots[] = {{Py_tp_dealloc, destroy}, {Py_tp_getset, properties}, {0, NULL}};
PyType_Spec array_spec = {"lanework._native.Array", sizeof(py_array), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
