load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "merge",
    visibility = [
        "//:__pkg__",
        "//afdo/analysis:__subpackages__",
        "//afdo/cli:__subpackages__",
        "//afdo/merge:__subpackages__",
        "//afdo/testing:__subpackages__",
        "//afdo/transform:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//afdo/formats",
        "//afdo/formats/gcda",
        "//afdo/formats/llvm",
    ],
)

afdo_tests(
    name = "tests",
    tags = ["threads"],
    deps = [":merge"],
)
