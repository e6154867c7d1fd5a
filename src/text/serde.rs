//! Attributes as serde data. `docs/formats.md` gives the form, which must stay readable for ever.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::from_str::parse_set;
use super::list::PlaceName;
use super::stored::mark;
use crate::attr::escape::Excerpt;
use crate::{Attr, AttrBuilder, AttrList, AttrSet, Attrs, Context};

/// Displays an attribute or a set so that `str::parse` reads it back, whatever it holds.
struct Stored<'a, T>(&'a T);

impl fmt::Display for Stored<'_, Attr> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, mark(self.0.as_unknown().is_some()))
    }
}

impl fmt::Display for Stored<'_, Attrs> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, mark(self.0.unknown().next().is_some()))
    }
}

/// A string: the inline spelling.
impl Serialize for Attr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Stored(self))
    }
}

impl<'de> Deserialize<'de> for Attr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Attr, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// A string: the inline spelling.
impl Serialize for AttrBuilder {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Stored(&**self))
    }
}

impl<'de> Deserialize<'de> for AttrBuilder {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<AttrBuilder, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// The same string as an [`AttrBuilder`].
impl Serialize for AttrSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Stored(&**self))
    }
}

/// Reads into [`Context::global`].
impl<'de> Deserialize<'de> for AttrSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<AttrSet, D::Error> {
        Ok(Context::global().intern(&*AttrBuilder::deserialize(deserializer)?))
    }
}

/// A map from `fn`, `ret` and `argN` to the inline spelling of each set that is not empty.
impl Serialize for AttrList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.len()))?;
        for (place, set) in self.iter() {
            map.serialize_entry(&PlaceName(place).to_string(), set)?;
        }
        map.end()
    }
}

/// Reads into [`Context::global`]. [`Context::list_seed`] does the same for another context.
impl<'de> Deserialize<'de> for AttrList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<AttrList, D::Error> {
        Context::global().list_seed().deserialize(deserializer)
    }
}

impl Context {
    /// Returns a seed that deserializes an [`AttrList`] into this context. Needs the `serde` feature.
    ///
    /// ```
    /// use irattr::{Context, Kind, Place};
    /// use serde::de::DeserializeSeed;
    ///
    /// let ctx = Context::new();
    /// let mut json = serde_json::Deserializer::from_str(r#"{"fn": "cold", "arg1": "nonnull"}"#);
    /// let list = ctx.list_seed().deserialize(&mut json)?;
    /// assert!(list.has(Place::Param(1), Kind::NON_NULL));
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn list_seed(&self) -> impl for<'de> DeserializeSeed<'de, Value = AttrList> + Copy {
        ListSeed(self)
    }
}

#[derive(Clone, Copy)]
struct ListSeed<'c>(&'c Context);

impl<'de> DeserializeSeed<'de> for ListSeed<'_> {
    type Value = AttrList;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<AttrList, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for ListSeed<'_> {
    type Value = AttrList;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from `fn`, `ret` and `argN` to attributes")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<AttrList, A::Error> {
        let mut sets = BTreeMap::new();
        while let Some(key) = map.next_key::<String>()? {
            let place = PlaceName::parse(key.as_bytes()).ok_or_else(|| {
                let key = Excerpt(key.as_bytes());
                de::Error::custom(format!(
                    "unknown place `{key}`: expected {}",
                    PlaceName::EXPECTED
                ))
            })?;
            let attrs = parse_set(Some(place), &map.next_value::<String>()?)
                .map_err(|error| de::Error::custom(format!("`{key}`: {error}")))?;
            if sets.insert(place, self.0.intern(&attrs)).is_some() {
                return Err(de::Error::custom(format!("`{key}` is named twice")));
            }
        }
        Ok(AttrList::from_sets(self.0, sets))
    }
}
