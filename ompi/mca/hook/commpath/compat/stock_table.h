/*
 * The table that ompi_display_comm prints from Open MPI 5.0 on. It is collective, so it must run
 * on every rank or on none; we hold it back until the ranks have agreed which.
 */
#ifndef COMMPATH_STOCK_TABLE_H
#define COMMPATH_STOCK_TABLE_H

#include <stdbool.h>

bool commpath_stock_table_exists(void);

/* Takes its callbacks away. */
void commpath_stock_table_hold(void);

/* Gives them back. With `catch_up`, also runs the one for MPI_Init that it missed. */
void commpath_stock_table_release(bool catch_up);

#endif
