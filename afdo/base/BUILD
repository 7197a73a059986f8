load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "base",
    linkopts = ["-liberty"],
    visibility = ["//:__subpackages__"],
)

afdo_tests(
    name = "tests",
    tags = ["threads"],
    deps = [":base"],
)
