workspace(name = "afdo_merge")

load("//third_party:dependencies.bzl", "afdo_merge_dependencies", "offline_rule_sets")

offline_rule_sets()

afdo_merge_dependencies()
