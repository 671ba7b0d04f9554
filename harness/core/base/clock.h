#pragma once

/* The host's monotonic clock. */
double clock_seconds(void);
