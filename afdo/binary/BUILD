load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "binary",
    visibility = ["//afdo:binary_users"],
    deps = [
        "//afdo/io",
        "//gcov_model",
        "//third_party:capstone",
        "//third_party:dw",
        "//third_party:elf",
        "//third_party:zlib",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":binary"],
)
