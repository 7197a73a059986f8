load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "transform",
    visibility = [
        "//:__pkg__",
        "//afdo/analysis:__subpackages__",
        "//afdo/cli:__subpackages__",
        "//afdo/testing:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//afdo/formats/gcov",
        "//afdo/formats/llvm",
        "//afdo/merge",
        "//third_party:re2",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":transform"],
)
