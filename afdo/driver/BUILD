load("//tools:build_defs.bzl", "afdo_library", "afdo_program", "afdo_tests")

afdo_library(
    name = "driver",
    visibility = ["//afdo:driver_users"],
    deps = [
        "//afdo/merge/gcda",
        "//afdo/merge/instr",
        "//afdo/transform",
    ],
)

afdo_program(
    name = "steps",
    testonly = True,
    srcs = ["steps_main.cc"],
    deps = ["//:gcov_model"],
)

afdo_tests(
    name = "tests",
    data = [
        ":steps",
        "//afdo/cli:afdo_merge",
        "//testdata",
        "//tools/bench:library_merge",
    ],
    tags = ["threads"],
    deps = [":driver"],
)
