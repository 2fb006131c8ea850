/* Python's arrays as Lanework's, through DLPack. A capsule is never consumed: the call keeps it, and so its memory. */
#include "native.h"

#include "core/shape.h"

/* Steals the reference, and passes on NULL. */
static PyObject *keep(py_call *self, PyObject *object) {
    const bool is_kept = object && PyList_Append(self->kept, object) == 0;
    Py_XDECREF(object);
    return is_kept ? object : NULL;
}

static DLDevice usual_device(DLDevice device) {
    if (device.device_type == kDLCUDAManaged) return (DLDevice){kDLCUDA, device.device_id};
    const bool is_host =
        device.device_type == kDLCPU || device.device_type == kDLCUDAHost || device.device_type == kDLROCMHost;
    return is_host ? (DLDevice){kDLCPU, 0} : device;
}

/* Steals `stream`. */
static PyObject *export_for(PyObject *object, PyObject *stream) {
    if (!stream) return NULL;
    PyObject *arguments[] = {object, stream, dlpack_version};
    PyObject *capsule = PyObject_VectorcallMethod(names.__dlpack__, arguments, 1, keywords_with_version);
    if (!capsule && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        capsule = PyObject_VectorcallMethod(names.__dlpack__, arguments, 1, older_keywords);
    }
    Py_DECREF(stream);
    return capsule;
}

/* The call's own framework has nothing to wait for: its current stream is the call's, or else the default one is. */
static PyObject *export_own(PyObject *object, const object_kind *kind) {
    return export_for(object, kind->has_streams ? PyLong_FromLong(-1) : Py_NewRef(Py_None));
}

/* Another framework makes the call's stream wait for its own, and then the call waits for that. */
static PyObject *export_foreign(py_call *self, PyObject *object) {
    int type, number;
    PyObject *device = keep(self, CALL_METHOD(__dlpack_device__, object));
    if (!device || !PyArg_ParseTuple(device, "ii", &type, &number)) return NULL;
    const bool is_host = usual_device((DLDevice){type, number}).device_type == kDLCPU;
    /* For CUDA, DLPack spells the default stream as 1. */
    void *stream = self->queue.stream || type == kDLROCM ? self->queue.stream : (void *)1;
    self->must_wait = true;
    return export_for(object, is_host ? Py_NewRef(Py_None) : PyLong_FromVoidPtr(stream));
}

static bool export(py_call *self, PyObject *object, layout *found, DLTensor *tensor) {
    const object_kind *kind = found->kind;
    const bool is_own = !self->kind || kind->framework == self->kind->framework;
    found->is_read_only = kind->is_immutable;
    if (is_own && kind->exchange) return kind->exchange->dltensor_from_py_object_no_sync(object, tensor) == 0;
    PyObject *capsule = keep(self, is_own ? export_own(object, kind) : export_foreign(self, object));
    if (!capsule) return false;
    if (!PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        const DLManagedTensor *older = PyCapsule_GetPointer(capsule, "dltensor");
        if (older) *tensor = older->dl_tensor;
        return older;
    }
    const DLManagedTensorVersioned *managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (managed->version.major != DLPACK_MAJOR_VERSION)
        return FAIL(PyExc_BufferError, "DLPack %u is not supported", managed->version.major);
    found->is_read_only |= (managed->flags & (DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED)) != 0;
    *tensor = managed->dl_tensor;
    return true;
}

static lw_type type_of(DLDataType type) {
    static const lw_type types[][4] = {[kDLInt] = {LW_I8, LW_I16, LW_I32, LW_I64},
                                       [kDLUInt] = {LW_U8, LW_U16, LW_U32, LW_U64},
                                       [kDLFloat] = {0, LW_F16, LW_F32, LW_F64},
                                       [kDLBfloat] = {0, LW_BF16},
                                       [kDLBool] = {LW_BOOL}};
    for (int k = 0; k < 4 && type.code <= kDLBool && type.lanes == 1; k++)
        if (type.bits == 8 << k) return types[type.code][k];
    return 0;
}

static bool find_stream(py_call *self) {
    const DLDevice device = self->queue.device;
    if (device.device_type == kDLCPU) return true;
    self->must_wait = !self->kind->has_streams;
    if (!self->kind->has_streams) return true;
    if (self->kind->exchange)
        return self->kind->exchange->current_work_stream(device.device_type, device.device_id, &self->queue.stream) ==
               0;
    PyObject *number = PyLong_FromLong(device.device_id);
    PyObject *handle = number ? CALL_METHOD(stream, self->kind->framework, number) : NULL;
    if (handle) self->queue.stream = PyLong_AsVoidPtr(handle);
    Py_XDECREF(number);
    Py_XDECREF(handle);
    return !PyErr_Occurred();
}

static bool place(py_call *self, PyObject *object, const char *name, const object_kind *kind, DLDevice device) {
    if (device.device_type != kDLCPU && device.device_type != kDLCUDA && device.device_type != kDLROCM)
        return FAIL(PyExc_ValueError, "%s is neither on the CPU nor on a CUDA or ROCm GPU", name);
    if (!self->kind) {
        self->kind = kind;
        self->first = Py_NewRef(object);
        self->queue.device = device;
        return find_stream(self);
    }
    const DLDevice own = self->queue.device;
    if (device.device_type == kDLCPU || (device.device_type == own.device_type && device.device_id == own.device_id))
        return true;
    return FAIL(PyExc_ValueError, "%s is on GPU %d, where the call's first array is not", name, device.device_id);
}

/* Whether PyTorch sees more in a tensor than its memory holds. -1 is a failure. */
static int has_hidden_state(PyObject *tensor) {
    PyObject *tracks = PyObject_GetAttr(tensor, names.requires_grad);
    PyObject *is_negated = tracks ? CALL_METHOD(is_neg, tensor) : NULL;
    const int answer = !is_negated ? -1 : tracks == Py_True || is_negated == Py_True;
    Py_XDECREF(tracks);
    Py_XDECREF(is_negated);
    return answer;
}

static bool describe_memory(py_call *self, PyObject *object, const char *name, layout *found) {
    const int is_hidden = found->kind->has_autograd && !self->is_making ? has_hidden_state(object) : 0;
    found->is_plain = found->is_read_only = false;
    if (is_hidden) return is_hidden > 0;
    DLTensor tensor;
    if (!export(self, object, found, &tensor)) return false;
    found->is_read_only &= !self->is_making;
    const lw_type type = type_of(tensor.dtype);
    if (!type) return FAIL(PyExc_TypeError, "%s: its items must be bool, integers, or floats of 16 to 64 bits", name);
    if (tensor.ndim > MAX_DIMENSIONS) return FAIL(PyExc_ValueError, "%s has over %d axes", name, MAX_DIMENSIONS);
    int64_t count = 1;
    found->is_plain = true;
    found->dimensions = tensor.ndim;
    for (int k = tensor.ndim - 1; k >= 0; count *= tensor.shape[k--]) {
        found->shape[k] = tensor.shape[k];
        found->is_plain &= !tensor.strides || tensor.shape[k] == 1 || tensor.strides[k] == count;
    }
    found->is_plain |= !count;
    void *start = (void *)((uintptr_t)tensor.data + tensor.byte_offset);
    const DLDevice device = usual_device(tensor.device);
    found->items = device.device_type == kDLCPU ? lw_host_memory(type, start, (uint64_t)count, found->is_read_only)
                                                : lw_wrap(type, start, (uint64_t)count);
    return place(self, object, name, found->kind, device);
}

static bool describe_columns(py_call *self, PyObject *object, const char *name, layout *found) {
    const bool has_names = PyDict_Check(object);
    const Py_ssize_t count = PyObject_Length(object);
    if (count < 1 || count > LW_MAX_CHILDREN)
        return FAIL(PyExc_ValueError, "%s must have 1 to %d columns", name, LW_MAX_CHILDREN);
    lw_value columns[LW_MAX_CHILDREN + 1] = {0};
    layout all = {.kind = found->kind, .is_plain = true};
    for (Py_ssize_t k = 0, at = 0; k < count; k++) {
        PyObject *key = NULL, *column = has_names ? NULL : PyTuple_GetItem(object, k);
        if (has_names && !PyDict_Next(object, &at, &key, &column)) return FAIL(PyExc_RuntimeError, "%s changed", name);
        if (key && (!PyUnicode_Check(key) || !PyUnicode_IsIdentifier(key)))
            return FAIL(PyExc_TypeError, "%s: the column name %R is no identifier", name, key);
        if (!keep(self, Py_NewRef(column)) || !describe(self, column, name, found)) return false;
        all.is_plain &= found->is_plain;
        all.is_read_only |= found->is_read_only;
        if (!all.is_plain) continue;
        const size_t size = (size_t)found->dimensions * sizeof *all.shape;
        if (k && (found->dimensions != all.dimensions || memcmp(found->shape, all.shape, size) != 0))
            return FAIL(PyExc_ValueError, "%s: its columns differ in shape", name);
        all.dimensions = found->dimensions;
        memcpy(all.shape, found->shape, size);
        columns[k] = lw_named(key ? PyUnicode_AsUTF8AndSize(key, NULL) : NULL, lw_array_value(found->items));
    }
    all.items = lw_zip(columns);
    *found = all;
    return true;
}

bool describe(py_call *self, PyObject *object, const char *name, layout *found) {
    enum { MAX_NESTING = 8 };
    found->kind = kind_of(object);
    if (!found->kind) return false;
    if (!found->kind->is_array)
        return FAIL(PyExc_TypeError, "%s must be an array that offers DLPack, not %R", name, Py_TYPE(object));
    if (!found->kind->is_columns) return describe_memory(self, object, name, found);
    if (self->nesting == MAX_NESTING) return FAIL(PyExc_ValueError, "%s: columns nest over %d deep", name, MAX_NESTING);
    self->nesting++;
    const bool is_described = describe_columns(self, object, name, found);
    self->nesting--;
    return is_described;
}

bool assign_later(py_call *self, const object_kind *kind, PyObject *out, PyObject *copy) {
    if (copy == out && !kind->has_autograd && !kind->is_columns) return true;
    if (!self->copies && !(self->copies = PyList_New(0))) return false;
    PyObject *job = keep(self, PyTuple_Pack(3, kind->framework, out, copy));
    return job && PyList_Append(self->copies, job) == 0;
}

bool import(py_call *self, PyObject *object, const char *name, access_mode access, int axis, layout *found) {
    if (!describe(self, object, name, found)) return false;
    PyObject *framework = found->kind->framework;
    if (found->is_read_only && (access == WRITES || (access == MAY_WRITE && self->queue.device.device_type != kDLCPU)))
        return FAIL(PyExc_ValueError, "%s is read-only, and the call could write to it", name);
    const bool writes = access != READS && !found->is_read_only, was_read_only = found->is_read_only;
    if (axis != NO_AXIS) {
        PyObject *number = keep(self, PyLong_FromLong(axis));
        object = number ? keep(self, CALL_METHOD(arranged, framework, object, number)) : NULL;
    }
    if (found->is_plain && axis == NO_AXIS) return !writes || assign_later(self, found->kind, object, object);
    PyObject *copy = object ? keep(self, CALL_METHOD(contiguous, framework, object)) : NULL;
    if (!copy || !describe(self, copy, name, found)) return false;
    if (!found->is_plain) return FAIL(PyExc_ValueError, "%s must be contiguous, with its last axis fastest", name);
    /* A write to the copy would be lost. */
    if (was_read_only && access == MAY_WRITE)
        found->items = lw_host_memory(lw_type_of(found->items), lw_data(found->items), lw_count(found->items), true);
    return !writes || assign_later(self, found->kind, object, copy);
}
