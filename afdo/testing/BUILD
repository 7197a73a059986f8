load("//tools:build_defs.bzl", "afdo_library")

afdo_library(
    name = "testing",
    testonly = True,
    visibility = ["//:__subpackages__"],
    deps = [
        "//afdo/merge",
        "//third_party:gtest",
        "//third_party:zstd",
    ],
)
