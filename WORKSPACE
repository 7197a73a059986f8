workspace(name = "afdo_merge")

load("//third_party:dependencies.bzl", "afdo_merge_dependencies", "offline_rule_sets")
load("//tools/aarch64:toolchain.bzl", "arm_toolchain")

offline_rule_sets()

afdo_merge_dependencies()

arm_toolchain(name = "arm_toolchain")
