/* Each thread has a context for each queue that it has used, so that none is shared while the GIL is released. */
#include "native.h"

#include "core/context.h"

typedef struct entry {
    struct entry *next;
    queue queue;
    lw_context *ctx;
    PyObject *owner; /* whose death would destroy the stream, or None */
    bool is_busy, is_in_graph;
} entry;

static bool close_entry(entry **link) {
    entry *closed = *link;
    if (lw_is_capturing(closed->ctx->device)) return succeeds(lw_refuse_capture("wait"));
    lw_status status;
    *link = closed->next;
    Py_BEGIN_ALLOW_THREADS;
    status = lw_close(closed->ctx);
    Py_END_ALLOW_THREADS;
    Py_DECREF(closed->owner);
    PyMem_Free(closed);
    return succeeds(status);
}

/* At the interpreter's end the frameworks may have taken their streams away. */
static void end_thread(PyObject *capsule) {
    entry **list = PyCapsule_GetPointer(capsule, NULL);
    if (!Py_IsInitialized()) return;
    for (const entry *last = NULL; *list && *list != last;) {
        last = *list;
        if (!close_entry(list)) PyErr_WriteUnraisable(NULL);
    }
    PyMem_Free(list);
}

static entry **own_list(void) {
    PyObject *state = PyThreadState_GetDict(), *key = (PyObject *)call_type;
    PyObject *capsule = state ? PyDict_GetItem(state, key) : NULL;
    if (capsule) return PyCapsule_GetPointer(capsule, NULL);
    entry **list = state ? PyMem_Calloc(1, sizeof(entry *)) : NULL;
    capsule = list ? PyCapsule_New(list, NULL, end_thread) : PyErr_NoMemory();
    const bool is_stored = capsule && PyDict_SetItem(state, key, capsule) == 0;
    if (!capsule) PyMem_Free(list);
    Py_XDECREF(capsule);
    return is_stored ? list : NULL;
}

/* Streams that only this list still holds can get no more calls. */
static bool close_abandoned(entry **link) {
    while (*link) {
        if ((*link)->owner == Py_None || Py_REFCNT((*link)->owner) > 1 || (*link)->is_in_graph)
            link = &(*link)->next;
        else if (!close_entry(link))
            return false;
    }
    return true;
}

static lw_status open_on(queue on, lw_context **ctx) {
    if (on.device.device_type == kDLCPU) return lw_open("cpu", ctx);
    char name[32];
    snprintf(name, sizeof name, "%s:%d", on.device.device_type == kDLCUDA ? "cuda" : "hip", on.device.device_id);
    return lw_adopt(name, on.stream, ctx);
}

static entry *add_entry(entry **list, const py_call *self) {
    entry fresh = {.queue = self->queue}, *added = NULL;
    fresh.owner = self->queue.stream
                      ? PyObject_CallMethod(self->kind->framework, "stream_owner", "i", self->queue.device.device_id)
                      : Py_NewRef(Py_None);
    if (!fresh.owner) return NULL;
    lw_status status;
    Py_BEGIN_ALLOW_THREADS;
    status = open_on(self->queue, &fresh.ctx);
    Py_END_ALLOW_THREADS;
    if (succeeds(status) && close_abandoned(list) && !(added = PyMem_Malloc(sizeof *added))) PyErr_NoMemory();
    if (!added) {
        lw_close(fresh.ctx);
        Py_DECREF(fresh.owner);
        return NULL;
    }
    fresh.next = *list;
    *added = fresh;
    return *list = added;
}

lw_context *context_of(const py_call *self) {
    entry **list = own_list();
    if (!list) return NULL;
    entry *found = *list;
    while (found && memcmp(&found->queue, &self->queue, sizeof(queue)) != 0) found = found->next;
    if (!found && !(found = add_entry(list, self))) return NULL;
    found->is_busy = true;
    if (found->queue.stream && !found->is_in_graph) found->is_in_graph = lw_is_capturing(found->ctx->device);
    return found->ctx;
}

PyObject *wait_for_contexts(PyObject *module, PyObject *nothing) {
    (void)module, (void)nothing;
    entry **list = own_list();
    if (!list) return NULL;
    lw_status status = LW_OK;
    Py_BEGIN_ALLOW_THREADS;
    for (entry *each = *list; each && status == LW_OK; each = each->next) {
        if (each->is_busy || each->is_in_graph) status = lw_wait(each->ctx);
        each->is_busy = status == LW_ERROR_ARGUMENT;
    }
    Py_END_ALLOW_THREADS;
    return succeeds(status) ? Py_NewRef(Py_None) : NULL;
}

PyObject *release_contexts(PyObject *module, PyObject *nothing) {
    (void)module, (void)nothing;
    entry **list = own_list();
    while (list && *list)
        if (!close_entry(list)) return NULL;
    return list ? Py_NewRef(Py_None) : NULL;
}
