package(default_visibility = ["//visibility:public"])

config_setting(
    name = "warnings_are_errors",
    define_values = {"afdo_warnings": "errors"},
)

config_setting(
    name = "link_dynamically",
    define_values = {"afdo_link": "dynamic"},
)
