/* Arrays and columns as operands, by way of a copy where they are not contiguous. */
#include "native.h"

#include "core/shape.h"

PyObject *keep(py_call *self, PyObject *object) {
    const bool is_kept = object && PyList_Append(self->kept, object) == 0;
    Py_XDECREF(object);
    return is_kept ? object : NULL;
}

/* Columns match by position, which would swap those of two dicts that have the same keys in another order. */
static bool check_order(py_call *self, PyObject *keys, const char *name) {
    PyObject *unordered = keep(self, PyFrozenSet_New(keys));
    if (!unordered || (!self->orders && !(self->orders = keep(self, PyDict_New())))) return false;
    PyObject *earlier = PyDict_GetItem(self->orders, unordered);
    if (!earlier) return PyDict_SetItem(self->orders, unordered, keys) == 0;
    return PyObject_RichCompareBool(earlier, keys, Py_EQ) > 0 ||
           FAIL(PyExc_ValueError, "%s has its columns in the order %R, but another has %R", name, keys, earlier);
}

static bool describe_columns(py_call *self, PyObject *object, purpose use, layout *found) {
    const bool has_names = PyDict_Check(object);
    PyObject *arrays = keep(self, has_names ? PyMapping_Values(object) : PySequence_List(object));
    PyObject *keys = arrays && has_names ? keep(self, PyMapping_Keys(object)) : NULL;
    if (!arrays || (has_names && (!keys || !check_order(self, keys, use.name)))) return false;
    const Py_ssize_t count = PyList_Size(arrays);
    if (count < 1 || count > LW_MAX_CHILDREN)
        return FAIL(PyExc_ValueError, "%s must have 1 to %d columns", use.name, LW_MAX_CHILDREN);
    lw_value columns[LW_MAX_CHILDREN + 1] = {0};
    layout all = {.kind = found->kind, .is_plain = true};
    for (Py_ssize_t k = 0; k < count; k++) {
        PyObject *key = keys ? PyList_GetItem(keys, k) : Py_None;
        if (!key || (keys && (!PyUnicode_Check(key) || !PyUnicode_IsIdentifier(key))))
            return FAIL(PyExc_TypeError, "%s: the column name %R is no identifier", use.name, key);
        if (!describe(self, PyList_GetItem(arrays, k), use, found)) return false;
        all.is_plain &= found->is_plain;
        all.is_read_only |= found->is_read_only;
        if (!all.is_plain) continue;
        const size_t size = (size_t)found->dimensions * sizeof *all.shape;
        if (k && (found->dimensions != all.dimensions || memcmp(found->shape, all.shape, size) != 0))
            return FAIL(PyExc_ValueError, "%s: its columns differ in shape", use.name);
        all.dimensions = found->dimensions;
        memcpy(all.shape, found->shape, size);
        columns[k] = lw_named(keys ? PyUnicode_AsUTF8AndSize(key, NULL) : NULL, lw_array_value(found->items));
    }
    all.items = lw_zip(columns);
    *found = all;
    return true;
}

bool describe(py_call *self, PyObject *object, purpose use, layout *found) {
    enum { MAX_NESTING = 8 };
    found->kind = kind_of(object);
    if (!found->kind) return false;
    if (!found->kind->is_array)
        return FAIL(PyExc_TypeError, "%s must be an array that offers DLPack, not %R", use.name, Py_TYPE(object));
    if (!found->kind->is_columns) return describe_memory(self, object, use, found);
    if (use.nesting++ == MAX_NESTING)
        return FAIL(PyExc_ValueError, "%s: columns nest over %d deep", use.name, MAX_NESTING);
    return describe_columns(self, object, use, found);
}

bool assign_later(py_call *self, const object_kind *kind, PyObject *out, PyObject *copy) {
    if (copy == out && !kind->has_autograd && !kind->is_columns) return true;
    if (!self->copies && !(self->copies = PyList_New(0))) return false;
    PyObject *job = keep(self, PyTuple_Pack(3, kind->framework, out, copy));
    return job && PyList_Append(self->copies, job) == 0;
}

bool import(py_call *self, PyObject *object, const char *name, access_mode access, int axis, layout *found) {
    if (!describe(self, object, (purpose){.name = name, .access = access}, found)) return false;
    PyObject *framework = found->kind->framework;
    /* On the host a read-only capture is const. */
    if (found->is_read_only && (access == WRITES || (access == MAY_WRITE && self->queue.device.device_type != kDLCPU)))
        return FAIL(PyExc_ValueError, "%s is read-only, and the call could write to it", name);
    const bool writes = access >= MAY_WRITE && !found->is_read_only;
    if (found->is_plain && axis == NO_AXIS) return !writes || assign_later(self, found->kind, object, object);
    /* Copying it back could undo writes through another capture. */
    if (access == MAY_WRITE) return FAIL(PyExc_ValueError, "%s must be contiguous, and need no gradient", name);
    if (axis != NO_AXIS) {
        PyObject *number = keep(self, PyLong_FromLong(axis));
        object = number ? keep(self, CALL_METHOD(arranged, framework, object, number)) : NULL;
    }
    PyObject *copy = object ? keep(self, CALL_METHOD(contiguous, framework, object)) : NULL;
    if (!copy || !describe(self, copy, (purpose){.name = name, .access = access, .is_copy = true}, found)) return false;
    if (!found->is_plain) return FAIL(PyExc_ValueError, "%s must be contiguous, with its last axis fastest", name);
    return !writes || assign_later(self, found->kind, object, copy);
}
