load("//tools:build_defs.bzl", "afdo_library")

afdo_library(
    name = "binary",
    visibility = ["//afdo:binary_users"],
    deps = [
        "//afdo/io",
        "//third_party:elf",
    ],
)
