load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "transform",
    visibility = ["//afdo:transform_users"],
    deps = [
        "//afdo/formats/gcov",
        "//afdo/formats/llvm",
        "//afdo/merge",
        "//afdo/merge/instr",
        "//gcov_model/instr",
        "//third_party:re2",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":transform"],
)
