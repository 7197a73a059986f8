load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "merge",
    visibility = ["//afdo/cli:__pkg__"],
    deps = [
        "//afdo/cli/common",
        "//afdo/driver",
    ],
)

afdo_tests(
    name = "tests",
    data = [
        "//afdo/cli:afdo_merge",
        "//afdo/cli:afdo_show",
        "//testdata",
        "//tools/fuzz:corpus/gcda/stream",
    ],
    # The emulator's own system calls and addresses would be traced and limited.
    not_emulated = [
        "interruption_test.cc",
        "limits_test.cc",
    ],
    deps = ["//:gcov_model"],
)
