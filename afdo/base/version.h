#ifndef AFDO_BASE_VERSION_H_
#define AFDO_BASE_VERSION_H_

namespace afdo {

inline constexpr char kVersion[] = "0.3.0";

}  // namespace afdo

#endif  // AFDO_BASE_VERSION_H_
