load("//tools:build_defs.bzl", "afdo_library")

afdo_library(
    name = "pprof",
    visibility = ["//afdo:formats_users"],
    deps = [
        "//afdo/io",
        "//gcov_model",
        "//third_party:protozero",
    ],
)
