//! Metadata whose form depends on the nodes that it refers to.

use std::mem::take;

use hashbrown::HashMap;

use super::converter::Converter;
use super::nodes::Item;
use crate::Error;
use crate::releases::Change;

/// How the linker merges a module flag: by the greater value, or by the lesser.
const MERGE_MAX: &str = "7";
const MERGE_MIN: &[u8] = b"8";

/// The values of the flag `"frame-pointer"` for `non-leaf` and for `non-leaf-no-reserve`.
const NON_LEAF: &str = "1";
const NON_LEAF_UNRESERVED: &[u8] = b"4";

impl<'s> Converter<'s> {
    pub(super) fn settle_metadata(&mut self) -> Result<(), Error> {
        self.nodes.check_complete()?;
        self.fit_attachments();
        self.move_local_entities();
        self.fit_module_flags()
    }

    /// The items of the node `number`.
    pub(super) fn items(&self, number: u64) -> Vec<Item<'s>> {
        let node = self.nodes.numbered.get(&number);
        node.map(|node| node.items(&self.grammar.lexer).0).unwrap_or_default()
    }

    /// Profiles and annotations are hints, and the verifier refuses a form that it does not know.
    fn fit_attachments(&mut self) {
        let mut fitting = HashMap::new();
        for attachment in take(&mut self.nodes.attachments) {
            let (kind, node) = (attachment.kind, attachment.node);
            let fits = *fitting.entry((kind.text, node)).or_insert_with(|| {
                let items = self.items(node);
                let words = Vec::from_iter(items.iter().map(|item| item.first.text));
                self.target.has(match (kind.text, &words[..]) {
                    (b"!prof", [b"!\"unknown\"", ..]) => Change::UNKNOWN_PROFILES,
                    (b"!prof", [_, b"!\"expected\"", ..]) => Change::EXPECTED_WEIGHTS,
                    (b"!annotation", _) if words.iter().any(|it| !it.starts_with(b"!\"")) => {
                        Change::ANNOTATION_LISTS
                    }
                    _ => return true,
                })
            });
            if !fits {
                self.output.discard(attachment.span, format_args!("a newer form of {kind}"));
            }
        }
    }

    fn fit_module_flags(&mut self) -> Result<(), Error> {
        let lists = self.nodes.module_flags.iter().map(|list| list.items(&self.grammar.lexer).0);
        let mut flags = Vec::from_iter(lists.flatten().filter_map(|item| item.reference()));
        flags.sort_unstable();
        flags.dedup();
        for flag in flags {
            let [merge, key, value] = &self.items(flag)[..] else { continue };
            let (merge, key, value) = (merge.last, key.first, value.last);
            if merge.text == MERGE_MIN && !self.target.has(Change::FLAGS_MERGED_BY_MINIMUM) {
                if key.text != b"!\"PIC Level\"" {
                    let what = format!("the way in which the flag {key} is merged");
                    return self.require(Change::FLAGS_MERGED_BY_MINIMUM, what, merge);
                }
                // As the target's own front ends write it, so that it links with their modules.
                self.output.replace(merge.span(), MERGE_MAX);
            }
            if key.text == b"!\"frame-pointer\""
                && value.text == NON_LEAF_UNRESERVED
                && !self.target.has(Change::UNRESERVED_FRAME_POINTER)
            {
                self.output.replace(value.span(), NON_LEAF);
            }
        }
        Ok(())
    }
}
