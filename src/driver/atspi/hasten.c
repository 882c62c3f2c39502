/* Loaded into the application. After an input, its toolkit's clock jumps over each short wait for a timer, so those
   fire at once and in their usual order. Only the toolkit sees the jumps: other code hands its deadlines straight to
   the kernel, whose clock has not moved. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000LL
#define REAL(name) ({ static __typeof__(name) *real; real ?: (real = dlsym(RTLD_NEXT, #name)); })
#define CALLER __builtin_return_address(0)

/* Gallivant gives a new order before each input, and when the application has settled. Times are in nanoseconds. */
static const volatile struct { int64_t number, longest_jump, all_jumps; } *order;
static int64_t order_seen, most_lead;
static _Atomic int64_t lead;
static _Thread_local __attribute__((tls_model("initial-exec"))) int is_main_thread;
/* LibreOffice comes first. Qt 6 is left out: it shares the clock of the C++ library with the application. */
static struct { const char *name; uintptr_t start, end; } toolkits[] = {
    {"/libmergedlo.so"}, {"/libtllo.so"}, {"/libglib-2.0.so"}, {"/libQt5Core.so"}};
enum { TOOLKITS = sizeof toolkits / sizeof *toolkits };

__attribute__((constructor)) static void open_order(void) {
    int file = open(getenv("GALLIVANT_ORDER") ?: "", O_RDONLY | O_CLOEXEC);
    void *mapped = mmap(0, sizeof *order, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    order = mapped == MAP_FAILED ? 0 : mapped;
    is_main_thread = 1;
}

static int note_toolkit(struct dl_phdr_info *library, size_t size, void *unused) {
    for (int index = 0; index < TOOLKITS; index++)
        for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++)
            if (part->p_type == PT_LOAD && part->p_flags & PF_X && strstr(library->dlpi_name, toolkits[index].name)) {
                toolkits[index].start = library->dlpi_addr + part->p_vaddr;
                toolkits[index].end = toolkits[index].start + part->p_memsz;
            }
    return 0;
}

static int is_toolkit(const void *code) {
    for (int index = 0; index < TOOLKITS; index++)
        if ((uintptr_t)code >= toolkits[index].start && (uintptr_t)code < toolkits[index].end) return 1;
    return 0;
}

static int64_t nanoseconds(struct timespec time) { return time.tv_sec * SECOND + time.tv_nsec; }

static struct timespec shifted(struct timespec time, int64_t by) {
    return (struct timespec){(nanoseconds(time) + by) / SECOND, (nanoseconds(time) + by) % SECOND};
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int failed = REAL(clock_gettime)(clock, time);
    if (!failed && clock == CLOCK_MONOTONIC && is_toolkit(CALLER)) *time = shifted(*time, lead);
    return failed;
}

/* LibreOffice's toolkit sets its timer by GLib's wall clock. */
int gettimeofday(struct timeval *time, void *zone) {
    int failed = REAL(gettimeofday)(time, zone);
    if (!failed && (toolkits[0].end || toolkits[1].end) && is_toolkit(CALLER)) {
        struct timespec ahead = shifted((struct timespec){time->tv_sec, time->tv_usec * 1000}, lead);
        TIMESPEC_TO_TIMEVAL(time, &ahead);
    }
    return failed;
}

/* Qt's deadlines go back to the kernel's clock. One on the wall clock is decades larger. */
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until) {
    static __typeof__(pthread_cond_timedwait) *real;
    /* On x86-64, asking by name alone may give a version that no program uses any more. */
    real = real ?: dlvsym(RTLD_NEXT, __func__, "GLIBC_2.3.2") ?: dlsym(RTLD_NEXT, __func__);
    struct timespec real_until = is_toolkit(CALLER) && until->tv_sec < SECOND ? shifted(*until, -lead) : *until;
    return real(condition, mutex, &real_until);
}

/* Whether the event loop may skip a wait of this length. */
static int may_skip(int64_t wait, const void *caller) {
    if (!order || !is_main_thread || wait <= 0 || wait > order->longest_jump) return 0;
    if (order->number != order_seen) {
        /* A script loads its toolkit late. */
        if (!lead) dl_iterate_phdr(note_toolkit, 0);
        order_seen = order->number;
        most_lead = lead + order->all_jumps;
    }
    return is_toolkit(caller) && lead + wait <= most_lead;
}

int poll(struct pollfd *files, nfds_t count, int milliseconds) {
    int64_t wait = milliseconds * (SECOND / 1000);
    int skips = may_skip(wait, CALLER), ready = REAL(poll)(files, count, skips ? 0 : milliseconds);
    if (skips && !ready) lead += wait;
    return ready;
}

int ppoll(struct pollfd *files, nfds_t count, const struct timespec *time, const sigset_t *signals) {
    int64_t wait = time ? nanoseconds(*time) : 0;
    int skips = may_skip(wait, CALLER), ready = REAL(ppoll)(files, count, skips ? &(struct timespec){0} : time, signals);
    if (skips && !ready) lead += wait;
    return ready;
}
