load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

# A libstdc++ that was built for an old glibc refers to these weakly. A static
# link would leave them out, and the program would crash where it calls one.
THREAD_FUNCTIONS = [
    "pthread_cond_broadcast",
    "pthread_cond_destroy",
    "pthread_cond_signal",
    "pthread_cond_wait",
    "pthread_create",
    "pthread_detach",
    "pthread_getspecific",
    "pthread_join",
    "pthread_key_create",
    "pthread_key_delete",
    "pthread_mutex_lock",
    "pthread_mutex_unlock",
    "pthread_once",
    "pthread_rwlock_rdlock",
    "pthread_rwlock_unlock",
    "pthread_rwlock_wrlock",
    "pthread_setspecific",
    "sched_yield",
]

afdo_library(
    name = "base",
    linkopts = ["-Wl,--undefined=" + function for function in THREAD_FUNCTIONS],
    visibility = ["//:__subpackages__"],
    deps = [
        "//third_party:iberty",
        "//third_party:json",
    ],
)

afdo_tests(
    name = "tests",
    tags = ["threads"],
    deps = [":base"],
)
