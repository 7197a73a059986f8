load("//tools:build_defs.bzl", "afdo_program")

afdo_program(
    name = "bench",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//:gcov_model",
        "//afdo/cli/common",
    ],
)
