/* The C half of a program. checksum.rs declares `add_byte` wrongly. */
int add_byte(int sum, signed char byte) { return sum + byte; }
