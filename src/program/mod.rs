//! Checks across the functions and files of one program.
