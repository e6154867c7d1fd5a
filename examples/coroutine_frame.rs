//! The attribute work of splitting a coroutine whose frame holds a field that is aligned beyond
//! what its allocator guarantees.

use irattr::{Align, Attr, AttrList, Context, Error, Kind, Place};

/// The size and alignment of a field, or of a whole frame.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Layout {
    size: u64,
    align: Align,
}

impl Layout {
    /// Lays `fields` out in order. `None` means that they do not fit the address space.
    fn of_struct(fields: &[Layout]) -> Option<Layout> {
        let align = fields.iter().map(|field| field.align).max().unwrap_or(Align::ONE);
        let place = |end, field: &Layout| field.align.align_up(end)?.checked_add(field.size);
        Some(Layout { size: align.align_up(fields.iter().try_fold(0, place)?)?, align })
    }
}

/// The resume and destroy functions, the index of the suspend point, and the over-aligned `i64`.
fn frame(field_align: Align) -> Result<Layout, Error> {
    let pointer = Layout { size: 8, align: Align::from_bytes(8)? };
    let index = Layout { size: 1, align: Align::ONE };
    let field = Layout { size: 8, align: field_align };
    Ok(Layout::of_struct(&[pointer, pointer, index, field]).expect("four small fields fit"))
}

/// The resume function keeps the coroutine's function attributes, and takes only the frame.
fn resume_list(ctx: &Context, coroutine: &AttrList, frame: Layout) -> Result<AttrList, Error> {
    let pointer = Place::Param(0);
    Ok(coroutine
        .edit(ctx)
        .remove(Place::Function, Kind::PRESPLIT_COROUTINE)
        .clear(Place::Return)
        .permute_params([])
        .add(pointer, Attr::NO_UNDEF)
        .add(pointer, Attr::NON_NULL)
        .add(pointer, Attr::align(frame.align))
        .add(pointer, Attr::dereferenceable(frame.size)?)
        .finish())
}

const COROUTINE: &str = include_str!("coroutine.ll");

fn list_of(ctx: &Context, module: &str, name: &str) -> Result<AttrList, Error> {
    let modules = irattr::module::Reader::new().read(ctx, module)?;
    let function = modules[0].functions().iter().find(|function| function.name() == name);
    Ok(function.expect("the module has the function").attrs().clone())
}

fn main() -> Result<(), Error> {
    let (frame, allocator) = (frame(Align::from_bytes(64)?)?, Align::from_bytes(16)?);
    let extra = frame.align.max_padding_from(allocator);
    println!("frame: {} bytes aligned to {}, so ask for {extra} more", frame.size, frame.align);

    let block = 0x1010;
    println!("in a block at {block:#x}, it starts at {:#x}", block + frame.align.padding(block));

    let ctx = Context::new();
    let resume = resume_list(&ctx, &list_of(&ctx, COROUTINE, "@count")?, frame)?;
    resume.iter().for_each(|(place, set)| println!("resume, {place}: {set}"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    const SIXTEEN: Align = Align::from_log2(4).unwrap();
    const SIXTY_FOUR: Align = Align::from_log2(6).unwrap();

    fn derived(ctx: &Context) -> AttrList {
        let coroutine = list_of(ctx, COROUTINE, "@count").unwrap();
        resume_list(ctx, &coroutine, frame(SIXTY_FOUR).unwrap()).unwrap()
    }

    #[test]
    fn the_extra_bytes_are_just_enough_for_any_block() {
        let frame = frame(SIXTY_FOUR).unwrap();
        assert_eq!(frame, Layout { size: 128, align: SIXTY_FOUR });
        assert_eq!(frame.align.max_padding_from(SIXTEEN), 48);

        let starts = [0x1000, 0x1010, 0x1020, 0x1030].map(|block| frame.align.align_up(block));
        assert_eq!(starts, [0x1000, 0x1040, 0x1040, 0x1040].map(Some));
    }

    #[test]
    fn the_resume_function_describes_the_frame() {
        let resume = derived(&Context::new());
        assert_eq!(
            Vec::from_iter(resume.iter().map(|(place, set)| (place, set.as_str()))),
            [
                (Place::Function, "nounwind"),
                (Place::Param(0), "noundef nonnull align 64 dereferenceable(128)")
            ]
        );
    }

    #[test]
    #[ignore = "needs LLVM 22"]
    fn coro_split_gives_the_same_list() {
        let input = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/coroutine.ll");
        let opt = Command::new("opt-22").args(["-S", "-passes=coro-split", input]).output();
        let (split, ctx) = (String::from_utf8(opt.unwrap().stdout).unwrap(), Context::new());
        assert_eq!(list_of(&ctx, &split, "@count.resume").unwrap(), derived(&ctx));
    }
}
