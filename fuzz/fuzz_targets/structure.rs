//! Cross-references, repair, the page tree, objects, decryption and filters.
#![no_main]

use pdf_parser::internals::Object;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok((document, pages, allowance)) = pdf_parser_fuzz::open(file) else { return };
    for index in pages.range.clone().take(100) {
        _ = pages.get(&document, index);
    }
    for number in 0..100 {
        if let Ok(object) = document.resolve(&Object::Reference((number, 0))) {
            _ = document.decode(&object, &mut Vec::new(), &allowance);
        }
    }
});
