//! The default protocol. It runs before every other, which adds to it or turns parts off by name.

import "canned/actions";
import "canned/crash";
import "canned/freeze";
import "canned/exception";
import "canned/error-dialog";
import "canned/http";
import "canned/page-values";
