/* Numbers, texts and arrays as the operands of a call. */
#include "native.h"

#include "core/built_in.h"
#include "core/text.h"
#include "core/value.h"
#include "record/record.h"

static const lw_array *own_array(PyObject *object) {
    return Py_IS_TYPE(object, array_type) ? &((py_array *)object)->layout.items : NULL;
}

bool to_array(py_call *self, PyObject *object, const char *name, lw_array *result) {
    layout found;
    const lw_array *own = own_array(object);
    if (!own && !import(self, object, name, READS, NO_AXIS, &found)) return false;
    *result = own ? *own : found.items;
    return own || found.dimensions == 1 || FAIL(PyExc_ValueError, "%s must have one axis", name);
}

static bool to_integer(PyObject *object, lw_value *result) {
    int overflow;
    const long long number = PyLong_AsLongLongAndOverflow(object, &overflow);
    *result = PyBool_Check(object) ? LW_VALUE((lw_bool)number)
              : overflow           ? LW_VALUE(PyLong_AsUnsignedLongLong(object))
                                   : LW_VALUE(number);
    if (!overflow || !PyErr_Occurred()) return true;
    PyErr_Clear();
    *result = LW_VALUE(PyLong_AsDouble(object));
    return !PyErr_Occurred();
}

static bool to_number(PyObject *object, const char *name, lw_value *result) {
    if (PyLong_Check(object)) return to_integer(object, result);
    if (!PyFloat_Check(object)) return FAIL(PyExc_TypeError, "%s must be a real number, not %R", name, Py_TYPE(object));
    *result = LW_VALUE(PyFloat_AsDouble(object));
    return true;
}

/* A NumPy scalar, or an array of one item, is read as Python's number. */
static bool to_scalar(PyObject *object, const char *name, lw_value *result) {
    if (PyLong_Check(object) || PyFloat_Check(object) || !PyObject_HasAttr(object, names.item))
        return to_number(object, name, result);
    PyObject *number = CALL_METHOD(item, object);
    const bool is_read = number && to_number(number, name, result);
    Py_XDECREF(number);
    return is_read;
}

bool to_value(PyObject *object, const char *name, lw_value *result) {
    if (!PyTuple_Check(object)) return to_scalar(object, name, result);
    lw_value fields[LW_MAX_CHILDREN + 1] = {0};
    if (PyTuple_Size(object) > LW_MAX_CHILDREN)
        return FAIL(PyExc_ValueError, "%s has over %d fields", name, LW_MAX_CHILDREN);
    for (Py_ssize_t k = 0; k < PyTuple_Size(object); k++)
        if (!to_scalar(PyTuple_GetItem(object, k), name, &fields[k])) return false;
    *result = lw_item(fields);
    return true;
}

static bool to_typed_scalar(py_call *self, PyObject *scalar, const char *name, lw_value *result) {
    layout found;
    PyObject *holder = CALL_METHOD(__array__, scalar);
    const bool must_wait = self->must_wait;
    const bool is_read =
        holder && describe(self, holder, (purpose){.name = name, .access = PEEKS, .is_copy = true}, &found);
    /* Its value is taken here, so the call does not mix frameworks. */
    self->must_wait = must_wait;
    const lw_type type = is_read ? lw_type_of(found.items) : 0;
    if (is_read) *result = lw_value_of(type, lw_data(found.items), lw_size_of(type));
    Py_XDECREF(holder);
    return is_read;
}

/* As in NumPy, Python's numbers are no wider than the array that they meet, but an integer keeps its value. */
static bool to_weak_number(PyObject *object, const char *name, lw_type items, lw_value *result) {
    if (!to_number(object, name, result)) return false;
    if (lw_size_of(items) > sizeof(lw_i32) || lw_is_record(items) || lw_is_integer(items) != PyLong_CheckExact(object))
        return true;
    const lw_term narrow = lw_convert_value(&result->term, items == LW_U32        ? LW_U32
                                                           : lw_is_integer(items) ? LW_I32
                                                                                  : LW_F32);
    if (!lw_is_bad(&narrow)) result->term = narrow;
    return true;
}

static bool to_capture(py_call *self, PyObject *object, const char *name, access_mode access, lw_value *result) {
    if (PyLong_CheckExact(object) || PyFloat_CheckExact(object))
        return to_weak_number(object, name, lw_type_of(self->lead->layout.items), result);
    const object_kind *kind = kind_of(object);
    if (!kind) return false;
    if (kind->is_scalar) return to_typed_scalar(self, object, name, result);
    if (!kind->is_array) return to_number(object, name, result);
    layout found;
    if (!import(self, object, name, access, NO_AXIS, &found)) return false;
    *result = lw_array_value(found.items);
    return true;
}

static bool mentions(const char *code, const char *name) {
    for (size_t length; *code; code += length ? length : 1) {
        length = lw_identifier_length(code);
        if (length && lw_starts_with_word(code, name)) return true;
    }
    return false;
}

static const char *text_of(PyObject *object, const char *name) {
    Py_ssize_t size;
    if (!PyUnicode_Check(object))
        return PyErr_Format(PyExc_TypeError, "%s must be C text in a str, not %R", name, Py_TYPE(object)), NULL;
    const char *text = PyUnicode_AsUTF8AndSize(object, &size);
    if (!text || strlen(text) == (size_t)size) return text;
    return PyErr_Format(PyExc_ValueError, "%s holds a zero character", name), NULL;
}

bool to_function(py_call *self, PyObject *object, const char *name, access_mode access, lw_function *result) {
    const char *code = text_of(object, name);
    if (!code) return false;
    for (lw_built_in k = 0; k < LW_BUILT_INS; k++) {
        if (!lw_built_in_words[k] || *lw_built_in_words[k] != *code || strcmp(lw_built_in_words[k], code) != 0)
            continue;
        *result = lw_built_in_function(k);
        return true;
    }
    lw_value captures[LW_MAX_CHILDREN + 1];
    unsigned count = 0, number = 0;
    PyObject *key, *value;
    for (Py_ssize_t at = 0; self->captures && PyDict_Next(self->captures, &at, &key, &value); number++) {
        const char *spelling = text_of(key, "a capture's name");
        if (!spelling) return false;
        if (number == LW_MAX_CHILDREN) return FAIL(PyExc_ValueError, "a call has at most %d captures", LW_MAX_CHILDREN);
        if (!mentions(code, spelling)) continue;
        if (!to_capture(self, value, spelling, access, &captures[count])) return false;
        captures[count++].name = spelling;
        self->used_captures |= (uint64_t)1 << number;
    }
    captures[count].term.shape = NULL;
    *result = lw_make_function(code, captures);
    return true;
}

/* Or else a misspelt option would pass for a capture. */
bool check_captures_used(const py_call *self) {
    PyObject *key;
    uint64_t used = self->used_captures;
    for (Py_ssize_t at = 0; self->captures && PyDict_Next(self->captures, &at, &key, NULL); used >>= 1)
        if (!(used & 1)) return FAIL(PyExc_TypeError, "%R is no option of this call, nor a name in its text", key);
    return true;
}
