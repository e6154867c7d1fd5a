//! `"no-builtins"` and `"no-builtin-NAME"`. A caller without them would turn the callee's code into
//! calls of library functions that it must not call, such as the `memcpy` that it implements.

use super::decision::InlineReason;
use crate::Attrs;
use crate::rules::Conflict;
use crate::rules::inline::ROLES;

const ALL: &[u8] = b"no-builtins";

/// LLVM ignores a `NAME` that is none of its library functions. These are in every release.
const LIBRARY_FUNCTIONS: &str = "abs bcmp bcopy bzero calloc ceil cos exp exp2 fabs floor fmax fmin \
    fprintf fputc fputs free fwrite log log10 log2 malloc memchr memcmp memcpy memmove mempcpy \
    memset pow printf putchar puts realloc round sin snprintf sprintf sqrt stpcpy strcat strchr \
    strcmp strcpy strdup strlen strncat strncmp strncpy strnlen strrchr strstr tan trunc";

pub(super) fn reasons(caller: &Attrs, callee: &Attrs) -> impl Iterator<Item = InlineReason> {
    let keys = callee.strings().map(|(key, _)| key);
    keys.filter(|key| !caller.has_string(ALL) && !caller.has_string(key)).filter_map(move |key| {
        let is_function = |name| LIBRARY_FUNCTIONS.split(' ').any(|known| known.as_bytes() == name);
        let is_sure = key == ALL || is_function(key.strip_prefix(b"no-builtin-")?);
        let conflict = Conflict::over_key(key, [caller, callee], ROLES);
        Some(if is_sure {
            InlineReason::Incompatible(conflict)
        } else {
            InlineReason::Undecided(conflict)
        })
    })
}
