load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "llvm",
    visibility = ["//afdo:formats_users"],
    deps = [
        "//afdo/formats:interface",
        "//third_party:crypto",
    ],
)

afdo_tests(
    name = "tests",
    data = ["//testdata"],
    tags = ["threads"],
    deps = [":llvm"],
)
