/* Single values on the host. */
#ifndef LW_CORE_VALUE_H
#define LW_CORE_VALUE_H

#include "core/shape.h"

/* The value as another type, or a bad term if that type cannot hold it. Floats round. */
lw_term lw_convert_value(const lw_term *value, lw_type type);
/* A scalar value, exactly. */
long double lw_number_of(const lw_term *scalar_value);

/* The first bad term of a list, or NULL. */
const lw_term *lw_first_bad(const lw_value *list);

/* The zip type with a field for each of a list. A field that lacks a name of its own is called _0, _1, ... by position.
 */
lw_type lw_zip_type_of(const lw_value *list);

#endif
