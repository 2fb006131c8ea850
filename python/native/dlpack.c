/* One array's memory and queue, through DLPack. A capsule is never consumed: the call keeps it, and so its memory. */
#include "native.h"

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

bool describe_memory(py_call *self, PyObject *object, purpose use, layout *found) {
    const char *name = use.name;
    const int is_hidden = found->kind->has_autograd && use.access != MAKES ? has_hidden_state(object) : 0;
    found->is_plain = found->is_read_only = false;
    if (is_hidden) return is_hidden > 0;
    DLTensor tensor;
    if (!export(self, object, found, &tensor)) {
        /* DLPack cannot describe strides that are no whole items, but it can a copy. */
        if (use.is_copy || !PyErr_ExceptionMatches(PyExc_BufferError)) return false;
        PyErr_Clear();
        return true;
    }
    found->is_read_only &= use.access != MAKES;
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
    /* NumPy takes any byte but 0 as true, where C knows only 1. */
    if (type == LW_BOOL && use.access == READS && device.device_type == kDLCPU)
        found->items = LW_MAP(LW_BOOL, lw_host_memory(LW_U8, start, (uint64_t)count, true), LW_FN("x != 0"));
    return place(self, object, name, found->kind, device);
}
