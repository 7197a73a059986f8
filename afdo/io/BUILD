load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "io",
    visibility = ["//afdo:io_users"],
    deps = [
        "//afdo/base",
        "//third_party:crypto",
        "//third_party:deflate",
        "//third_party:lzma",
        "//third_party:zlib",
        "//third_party:zstd",
    ],
)

afdo_tests(
    name = "tests",
    # The sandbox has one user, and permissions_test needs several.
    tags = ["no-sandbox"],
    deps = [":io"],
)
