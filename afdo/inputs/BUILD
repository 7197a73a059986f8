load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "inputs",
    visibility = ["//afdo:inputs_users"],
    deps = ["//afdo/formats"],
)

afdo_tests(
    name = "tests",
    deps = [":inputs"],
)
