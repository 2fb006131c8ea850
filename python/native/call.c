/* The Call type: it begins with its leading array, and then gathers the other inputs and the outputs. */
#include "native.h"

#include <structmember.h>

/* Steals `made`, and drops it unless it is sound. */
static PyObject *if_sound(void *made, bool is_sound) {
    if (!is_sound) Py_XDECREF((PyObject *)made);
    return is_sound ? made : NULL;
}

static void flatten(layout *of) {
    of->shape[0] = (int64_t)lw_count(of->items);
    of->dimensions = 1;
}

static bool arrange(py_call *self, PyObject *axis) {
    layout *lead = &self->lead->layout;
    if (axis == Py_None) flatten(lead);
    if (axis == Py_None || axis == Py_Ellipsis) return true;
    const long given = PyLong_AsLong(axis);
    if (given == -1 && PyErr_Occurred()) return false;
    if (given < -lead->dimensions || given >= lead->dimensions)
        return FAIL(PyExc_ValueError, "axis %ld is out of range for an array of %d axes", given, lead->dimensions);
    self->has_rows = true;
    if (given == -1 || given == lead->dimensions - 1) return true;
    self->axis = (int)(given < 0 ? given + lead->dimensions : given);
    return import(self, self->lead->object, "the array", READS, self->axis, lead);
}

static bool begin(py_call *self, PyObject *lead, PyObject *axis, PyObject *captures) {
    if (captures != Py_None && !PyDict_Check(captures)) return FAIL(PyExc_TypeError, "captures must be a dict");
    self->captures = captures == Py_None ? NULL : Py_NewRef(captures);
    self->axis = NO_AXIS;
    if (!(self->kept = PyList_New(0)) || !(self->lead = new_array(lead))) return false;
    layout *found = &self->lead->layout;
    if (!describe(self, lead, (purpose){.name = "the array"}, found)) return false;
    self->is_lead_direct = found->is_plain && !found->is_read_only && axis != Py_None && lw_data(found->items);
    if (!found->is_plain && !import(self, lead, "the array", READS, NO_AXIS, found)) return false;
    if (axis == Py_None && !(self->whole_shape = shape_of(found))) return false;
    return arrange(self, axis);
}

PyObject *begin_call(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    (void)module;
    if (count < 1) return PyErr_Format(PyExc_TypeError, "begin takes an array");
    py_call *self = (py_call *)PyType_GenericAlloc(call_type, 0);
    return if_sound(self, self && begin(self, arguments[0], count > 1 ? arguments[1] : Py_Ellipsis,
                                        count > 2 ? arguments[2] : Py_None));
}

static void destroy(PyObject *object) {
    const py_call *self = (py_call *)object;
    PyObject *owned[] = {self->kept,   self->first,      self->captures, (PyObject *)self->lead,
                         self->copies, self->whole_shape};
    for (size_t k = 0; k < sizeof owned / sizeof(PyObject *); k++) Py_XDECREF(owned[k]);
    PyObject_Free(object);
    Py_DECREF(call_type);
}

/* `wanted` is a tuple, or None for the lead's. */
static bool check_shape(const py_call *self, const layout *found, PyObject *wanted, const char *name) {
    const layout *lead = &self->lead->layout;
    if (wanted == Py_None && found->dimensions == lead->dimensions &&
        memcmp(found->shape, lead->shape, (size_t)lead->dimensions * sizeof *lead->shape) == 0)
        return true;
    PyObject *own = shape_of(found), *other = wanted == Py_None ? shape_of(lead) : Py_NewRef(wanted);
    const int is_same = own && other ? PyObject_RichCompareBool(own, other, Py_EQ) : -1;
    if (!is_same)
        PyErr_Format(PyExc_ValueError, "%s has the shape %R%s, but needs %R", name, own,
                     self->axis == NO_AXIS ? "" : " with the axis last", other);
    Py_XDECREF(own);
    Py_XDECREF(other);
    return is_same > 0;
}

static PyObject *input(PyObject *object, PyObject *const *arguments, Py_ssize_t count) {
    py_call *self = (py_call *)object;
    if (count < 2) return PyErr_Format(PyExc_TypeError, "input takes an array and its name");
    if (arguments[0] == Py_None) return Py_NewRef(Py_None);
    const char *name = PyUnicode_AsUTF8AndSize(arguments[1], NULL);
    PyObject *shape = count > 2 ? arguments[2] : self->whole_shape ? self->whole_shape : Py_None;
    py_array *made = name ? new_array(arguments[0]) : NULL;
    return if_sound(made, made && import(self, made->object, name, READS, self->axis, &made->layout) &&
                              (shape == Py_Ellipsis || check_shape(self, &made->layout, shape, name)));
}

static bool take_output(py_call *self, py_array *made, PyObject *shape, int axis) {
    if (made->object == self->lead->object && self->is_lead_direct && axis == NO_AXIS && self->axis == NO_AXIS) {
        made->layout = self->lead->layout;
        if (!assign_later(self, made->layout.kind, made->object, made->object)) return false;
    } else if (!import(self, made->object, "out", WRITES, axis, &made->layout)) {
        return false;
    }
    return shape == Py_Ellipsis || check_shape(self, &made->layout, shape, "out");
}

static bool make_output(py_call *self, py_array *made, PyObject *like, PyObject *shape, PyObject *dtype) {
    if (like == Py_None) like = dtype == Py_None ? self->lead->object : self->first;
    const object_kind *kind = kind_of(like);
    PyObject *lengths = shape == Py_None || shape == Py_Ellipsis ? shape_of(&self->lead->layout) : Py_NewRef(shape);
    made->object = kind && lengths ? CALL_METHOD(empty, kind->framework, like, lengths, dtype) : NULL;
    made->is_fresh = true;
    Py_XDECREF(lengths);
    const purpose use = {.name = "the result", .access = MAKES, .is_copy = true};
    const bool is_made = made->object && describe(self, made->object, use, &made->layout);
    return is_made && (made->layout.is_plain || FAIL(PyExc_RuntimeError, "the framework made a strided result"));
}

static PyObject *output(PyObject *object, PyObject *const *arguments, Py_ssize_t count) {
    py_call *self = (py_call *)object;
    PyObject *given[] = {Py_None, Py_None, Py_None, Py_None};
    for (Py_ssize_t k = 0; k < count && k < 4; k++) given[k] = arguments[k];
    PyObject *out = given[0], *shape = given[1], *dtype = given[2], *like = given[3];
    const bool has_axis = !PyTuple_Check(shape) || PyTuple_Size(shape) == self->lead->layout.dimensions;
    const int axis = has_axis ? self->axis : NO_AXIS;
    py_array *made = new_array(out == Py_None ? NULL : out);
    if (made) made->fresh_axis = axis;
    return if_sound(made, made && (made->object ? take_output(self, made, shape, axis)
                                                : make_output(self, made, like, shape, dtype)));
}

static PyObject *view(lw_array items) {
    py_array *made = new_array(NULL);
    if (made) made->layout.items = items;
    return (PyObject *)made;
}

static uint64_t count_of(PyObject *self) { return lw_count(((py_call *)self)->lead->layout.items); }

static PyObject *places(PyObject *self, PyObject *nothing) {
    (void)nothing;
    const layout *lead = &((py_call *)self)->lead->layout;
    const lw_array all = lw_indices(count_of(self));
    const uint64_t length = lead->dimensions ? (uint64_t)lead->shape[lead->dimensions - 1] : 1;
    return view(length == lw_count(all) ? all : LW_MAP(LW_I64, all, LW_FN("x % length", length)));
}

static PyObject *discard(PyObject *self, PyObject *nothing) { return (void)nothing, view(lw_discard(count_of(self))); }

static PyObject *map(PyObject *self, PyObject *arguments) {
    py_array *source, *like;
    PyObject *code;
    lw_function function;
    if (!PyArg_ParseTuple(arguments, "O!OO!", array_type, &source, &code, array_type, &like) ||
        !to_function((py_call *)self, code, "map", PEEKS, &function))
        return NULL;
    return view(lw_map(lw_type_of(like->layout.items), source->layout.items, function));
}

static PyObject *get_framework(PyObject *self, void *unused) {
    return (void)unused, Py_NewRef(((py_call *)self)->kind->framework);
}

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL
static PyMethodDef methods[] = {{"input", FAST(input), NULL},
                                {"output", FAST(output), NULL},
                                {"run", FAST(run) | METH_KEYWORDS, NULL},
                                {"places", places, METH_NOARGS, NULL},
                                {"discard", discard, METH_NOARGS, NULL},
                                {"map", map, METH_VARARGS, NULL},
                                {NULL, NULL, 0, NULL}};
static PyMemberDef members[] = {{"lead", T_OBJECT_EX, offsetof(py_call, lead), READONLY, NULL},
                                {"first", T_OBJECT_EX, offsetof(py_call, first), READONLY, NULL},
                                {NULL, 0, 0, 0, NULL}};
static PyGetSetDef properties[] = {{.name = "framework", .get = get_framework}, {.name = NULL}};
static PyType_Slot slots[] = {{Py_tp_dealloc, destroy},
                              {Py_tp_methods, methods},
                              {Py_tp_members, members},
                              {Py_tp_getset, properties},
                              {0, NULL}};
PyType_Spec call_spec = {"lanework._native.Call", sizeof(py_call), 0,
                         Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
