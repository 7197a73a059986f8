#ifndef AFDO_CLI_REPORT_PAGE_PARTS_H_
#define AFDO_CLI_REPORT_PAGE_PARTS_H_

// The files that the HTML report is made of, embedded by the build.

namespace afdo {

extern const char kChartLibrary[];
extern const char kChartLicence[];
extern const char kPageGraphScript[];
extern const char kPageMarkup[];
extern const char kPageScript[];
extern const char kPageStyle[];
extern const char kPageTablesScript[];

}  // namespace afdo

#endif  // AFDO_CLI_REPORT_PAGE_PARTS_H_
