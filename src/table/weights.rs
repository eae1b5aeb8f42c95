//! The weight of every sign that decides something about a table.
//!
//! Each module is one question. Its signs are added up by [`weigh`](crate::evidence::weigh), and a sum above zero means "yes".
//! A sign that is missing adds nothing, so a scan, which has no order of painting, is read by the rest. As a scale:
//! 3 is a good hint, 6 outweighs one, and 12 or more is rarely wrong. The generated ledgers in `tests/suite/tables`
//! show whether a change is safe.

/// Is a strip with no vertical rules, between two horizontal ones, part of the ruled table that it touches?
pub mod unwalled {
    /// The table's frame goes around it.
    pub const FRAMED: f32 = 5.0;
    /// One phrase is a section heading, or a title that spans the columns.
    pub const ONE_PHRASE: f32 = 2.0;
    /// A header often has no vertical rules.
    pub const IN_COLUMNS: f32 = 2.0;
    /// The rules of a row hug its text. Those of two tables do not hug what stands between them.
    pub const ROOMY: f32 = -3.0;
    pub const NUMBERED_TITLE: f32 = -12.0;
    /// A note or a unit line belongs beside a table, unless there are rows on both sides.
    pub const NOTE: f32 = -8.0;
    pub const PARAGRAPH: f32 = -8.0;
    /// An invoice's frame holds its items, which have other columns than the boxes above them.
    pub const OWN_COLUMNS: f32 = -12.0;
}

/// Does an unruled table go on down to this line? What lies between the two counts as well.
pub mod below {
    pub const IN_COLUMNS: f32 = 3.0;
    /// Chance gaps do not share their edges with the cells above.
    pub const FLUSH: f32 = 3.0;
    pub const AMOUNT_UNDER_AMOUNTS: f32 = 3.0;
    /// It is a sum of money, set a little below the rest of its row.
    pub const CLOSE_AMOUNT: f32 = 3.0;
    /// A total above one more of the table's rules is its last row.
    pub const LAST_ABOVE_RULE: f32 = 3.0;
    /// It has a cell for nearly every one of several columns.
    pub const FILLS_COLUMNS: f32 = 2.0;
    /// It runs over one gap between columns, as a wide amount may.
    pub const BRIDGES_A_GAP: f32 = -1.5;
    pub const BRIDGES_MOST_GAPS: f32 = -6.0;
    /// It has cells where the table has no column. A sparse table has many such lines.
    pub const NEW_COLUMNS: f32 = -2.0;
    /// It has no figure, under a table of amounts, and does not keep to the columns.
    pub const STRAY_WORDS: f32 = -3.0;
    /// A block of totals has one amount, and a label that stands where no label of the table does.
    pub const DISPLACED_LABEL: f32 = -4.0;
    pub const SMALL_PRINT: f32 = -3.0;
    /// After two lines and a pause, it has several new columns: those lines were a letterhead.
    pub const MORE_COLUMNS: f32 = -4.0;
    /// It has amounts, in type of quite another size.
    pub const OTHER_SIZE: f32 = -3.0;
    /// It has an amount where the lines above have words beside theirs, as a letterhead has.
    pub const AMOUNT_UNDER_WORDS: f32 = -3.0;
    pub const LIST_ITEM: f32 = -6.0;

    /// It was painted before the end of the line above, so it is more of a cell.
    pub const PAINTED_WITHIN: f32 = 9.0;
    /// It begins in a column of text other than the first, as the details of an item do.
    pub const DETAIL: f32 = 2.5;
    pub const FLUSH_DETAIL: f32 = 2.0;
    /// It is close under a label, and begins in lower case or is closer than rows are.
    pub const WRAPPED_LABEL: f32 = 2.0;
    /// It overlaps the line above, as the last line of a cell does that others are centred beside.
    pub const STAGGERED: f32 = 2.0;
    /// It is the last line above one more of the table's rules.
    pub const ABOVE_RULE: f32 = 6.0;
    /// After a pause, it has several cells in no column: they are the headings of the next table.
    pub const OWN_COLUMNS: f32 = -4.0;
    /// A lone phrase under a rule is usually under the table.
    pub const UNDER_RULE: f32 = -5.0;
    pub const NOTE: f32 = -8.0;

    /// More white space than the table has had so far.
    pub const PAUSE: f32 = -3.0;
    /// With a pause, this is as much as the best fit can give.
    pub const WIDE_GAP: f32 = -8.0;
    /// One rule closes a table, and another opens the next.
    pub const TWO_RULES: f32 = -3.0;
    /// One of the two is inside a box that the other is not in.
    pub const OTHER_FRAME: f32 = -8.0;
    /// For each line that runs across all the columns. One may be a long section heading, but not two.
    pub const PROSE: f32 = -5.0;
    /// A sentence that stands apart introduces the next table.
    pub const SENTENCE: f32 = -5.0;
    /// Larger type, or a numbered title.
    pub const HEADING: f32 = -24.0;
    /// For each line that has cells and was no part of the table.
    pub const MISFIT: f32 = -1.5;
    /// A block of totals has begun.
    pub const TOTALS: f32 = -6.0;
    /// Headings over the columns again, after a pause.
    pub const NEW_HEADER: f32 = -24.0;
}

/// Does an unruled table reach up to this line, from its first line of amounts?
pub mod above {
    pub const IN_COLUMNS: f32 = 3.0;
    /// The first line that names the amounts may stand far above them.
    pub const HEADS_AMOUNTS: f32 = 4.0;
    /// It is bold or shaded, and there is no header yet.
    pub const STANDS_OUT: f32 = 2.0;
    /// One phrase whose words start with the columns is headings that are only a space apart.
    pub const CROWDED_HEADINGS: f32 = 9.0;
    /// One phrase over the values spans them.
    pub const OVER_VALUES: f32 = 2.0;
    /// A centred subtitle begins further left than this.
    pub const CLEAR_OF_LABELS: f32 = 3.5;
    /// It says what the bare years below it are.
    pub const OVER_YEARS: f32 = 3.0;
    /// It is set like the first label or the first heading, and as close.
    pub const LIKE_LABEL_BELOW: f32 = 2.0;
    pub const UNDER_RULE: f32 = 5.0;
    /// A rule over the header is the top of the table, unless another is over this line.
    pub const OVER_TOP_RULE: f32 = -5.0;
    pub const UNIT_LINE: f32 = -7.0;
    /// It is bold and centred on the whole table, where a heading over several columns is centred on those.
    pub const CENTRED_TITLE: f32 = -12.0;
    /// It is a sentence, or ends the paragraph or the title above it.
    pub const ENDS_TEXT: f32 = -7.0;
    /// It begins among the labels and runs on over the values, as a title does.
    pub const CROSSES_LABELS: f32 = -4.0;
    /// It has cells far to the left, as a table has above its block of totals.
    pub const WIDER: f32 = -8.0;
    /// "Account: 1234" is a letterhead.
    pub const NAMES_A_VALUE: f32 = -4.0;
    /// It tops the page, and has the page's number or stands apart.
    pub const RUNNING_HEAD: f32 = -8.0;
    pub const OUTSIDE_FRAME: f32 = -8.0;
    pub const PAUSE: f32 = -3.5;
    pub const WIDE_GAP: f32 = -6.0;
    /// For each line that runs across all the columns. A note may stand under a header.
    pub const PROSE: f32 = -4.0;
    /// For each line that has cells and was no part of the table.
    pub const MISFIT: f32 = -3.0;
    /// Somewhat larger type, which the heading of a first section may have.
    pub const LARGER: f32 = -5.0;
    /// Larger type, or a numbered title.
    pub const HEADING: f32 = -24.0;
}

/// Does a white channel between two stretches of text part two columns?
pub mod channel {
    pub const WHITE: f32 = 3.0;
    /// A table that rules some of its columns rules them all.
    pub const BETWEEN_WALLS: f32 = -6.0;
    /// Most lines have text on both sides.
    pub const REGULAR: f32 = 4.0;
    pub const BETWEEN_FIGURES: f32 = 4.0;
    /// The first line has a heading on each side, and no line runs over it.
    pub const HEADED: f32 = 4.0;
    /// It is narrow and no line has text on both sides: the ragged edge of one column.
    pub const RAGGED_EDGE: f32 = -12.0;
    /// It is narrow, and few lines have it.
    pub const STRAY_GAP: f32 = -8.0;
    /// It parts bullets from their items.
    pub const AFTER_MARKERS: f32 = -16.0;
}

/// Does a phrase that lies over two columns fall into two cells at this gap?
pub mod cut {
    /// Its words are only a space apart.
    pub const ONE_PHRASE: f32 = -2.5;
    pub const WIDE: f32 = 3.0;
    /// It is the widest gap of the phrase, if only just.
    pub const WIDEST: f32 = 1.0;
    pub const STARTS_FLUSH: f32 = 2.0;
    /// The words before it end where their column does.
    pub const FOLLOWS_FLUSH: f32 = 1.0;
    /// The rest is an amount that ends where its column does.
    pub const FLUSH_AMOUNT: f32 = 5.0;
    pub const FIGURES: f32 = 3.0;
    /// Otherwise one of the columns would have no heading.
    pub const NEEDS_HEADING: f32 = 3.0;
    /// The words before it lie over several columns themselves.
    pub const AFTER_SPAN: f32 = -2.0;
    /// Nothing is written there, as between Chinese characters.
    pub const NO_SPACE: f32 = -12.0;
    /// The next column has a cell of its own on this line, so the phrase overflows.
    pub const OCCUPIED: f32 = -12.0;
}

/// Does the header end under this line? Each line of the header adds its own signs, and the best sum wins.
pub mod header {
    /// Every line must earn its place.
    pub const LINE: f32 = -1.0;
    /// With no other sign, the first row is the header.
    pub const FIRST: f32 = 2.0;
    pub const WORDS_OVER_FIGURES: f32 = 4.0;
    /// Years and dates head columns of amounts.
    pub const PERIODS: f32 = 4.5;
    /// Bold or shaded, as the body is not.
    pub const STANDS_OUT: f32 = 3.0;
    /// It has more headings than the line above, which spans them.
    pub const FINER: f32 = 3.5;
    /// Rows have labels, and headings need none.
    pub const UNLABELLED: f32 = 1.5;
    /// Sizes and percentiles head columns, but seldom.
    pub const AMOUNTS: f32 = -5.0;
    pub const MONEY: f32 = -6.0;
    /// Figures under a full line of headings are the first row.
    pub const UNDER_FULL_HEADINGS: f32 = -4.0;
    /// A section heading is the first row.
    pub const ONLY_A_LABEL: f32 = -1.0;
    /// A header has its label on few of its lines.
    pub const ANOTHER_LABEL: f32 = -3.0;
    /// It and the lines after it are of a row: it has a label, and a rule parts it from a line of headings.
    pub const IN_A_ROW: f32 = -6.0;
    /// "Name: value", or two columns of words.
    pub const FORM: f32 = -3.0;
    /// It is a note in plain type under a header that stands out.
    pub const NOTE: f32 = -6.0;

    /// A rule across the table follows, and rows have none.
    pub const RULED_OFF: f32 = 7.0;
    /// For each rule across the table that would lie inside the header.
    pub const RULE_INSIDE: f32 = -2.0;
    /// The next line is of the same ruled row, or overlaps this one.
    pub const INSIDE_ROW: f32 = -8.0;
    /// It is bold, and the next line has a label and values in plain type: the rule between the two was left out.
    pub const OVER_PLAIN_ROW: f32 = 2.0;
}

/// Does a heading stand for the columns beside its own, over which it is centred?
pub mod span {
    pub const CENTRED: f32 = 1.0;
    /// It is in line with the heading below it, as the lines of one heading are.
    pub const IN_LINE: f32 = -2.0;
    /// The headings below it recur, as "Male" and "Female" do under each year.
    pub const OVER_REPEATS: f32 = 2.0;
    /// A heading above it already explains why they recur.
    pub const UNDER_SPAN: f32 = -2.0;
    pub const READS_ON: f32 = -2.0;
}

/// Does a row begin with this line? [`super::rows`] chooses the set of beginnings with the best sum.
pub mod row {
    pub const DIVIDER: f32 = 40.0;
    /// Dividers part the other rows, and there is none here.
    pub const UNDIVIDED: f32 = -12.0;
    /// The producer paints cell by cell, and went back to the left for this line.
    pub const NEXT_PASS: f32 = 16.0;
    pub const SAME_PASS: f32 = -8.0;

    /// It overlaps the line above, as a cell does that is centred beside a taller one.
    pub const STAGGERED: f32 = -7.0;
    /// It is closer to the line above than rows are to each other.
    pub const TIGHT: f32 = -4.0;
    /// It is further than the lines of a cell ever are, or than they are in this table.
    pub const LOOSE: f32 = 5.0;
    /// A blank line in every column, and then all of them again.
    pub const AFTER_BLANK_LINE: f32 = 16.0;
    /// Only a cell's last lines stand above it, at the top of a table that began on the page before.
    pub const AFTER_REST_OF_ROW: f32 = 9.0;
    /// For each em by which it is further than rows are. Of two gaps that are otherwise alike, the wider wins.
    pub const SPACING: f32 = 1.5;
    /// With no spacing to go by, a line of words stays with the amounts on the side where other rows have theirs.
    pub const AGAINST_ALIGNMENT: f32 = -7.0;
    /// Of two that are still alike, the one wins that puts the amounts on the same line of their row as elsewhere.
    pub const BESIDE_AMOUNTS: f32 = 0.25;

    pub const LABEL: f32 = 1.0;
    pub const LABEL_UNDER_LABEL: f32 = 2.0;
    /// The line above has nothing but amounts, as a subtotal may, and a label does not begin under its own.
    pub const LABEL_UNDER_TOTAL: f32 = 4.0;
    /// It has words in nearly every column.
    pub const FILLS_COLUMNS: f32 = 3.0;
    /// Neither of these two counts on a line that is tight.
    pub const FIGURE_UNDER_WORDS: f32 = 6.0;
    pub const WORDS_UNDER_VALUE: f32 = 4.25;
    /// It has two cells under one, or one under two.
    pub const SPLIT_DIFFERENTLY: f32 = 14.0;
    /// The label above it ends in a colon, differs in weight or begins with the same word, or this one has a bullet.
    pub const NEW_LABEL: f32 = 6.0;
    /// The line above it is a section heading that begins a ruled strip.
    pub const UNDER_HEADING: f32 = 6.0;
    /// It and the next label are indented under the line above.
    pub const INDENTED_GROUP: f32 = 2.0;
    /// The line above ended early, and nothing else tells the rows apart.
    pub const ROOM_LEFT: f32 = 3.0;

    pub const READS_ON: f32 = -5.0;
    /// It begins in lower case under a capital, and has no amounts.
    pub const LOWER_CASE: f32 = -4.0;
    /// Its first words would not have fitted on the line above.
    pub const UNDER_FULL_LINE: f32 = -2.5;
    /// That line is a long label and nothing else.
    pub const UNDER_LONG_LABEL: f32 = -1.0;
    /// It ends a number or a date that was too long for its cell, or is the time under a date.
    pub const ENDS_FIGURE: f32 = -8.0;
}

/// What it costs to have two lines in one row.
pub mod clash {
    /// A row has one amount in each column. No wording outweighs this.
    pub const STACKED_AMOUNTS: f32 = 20.0;
    /// For each column of lesser figures, such as article numbers, of which a cell may have two.
    pub const STACKED_FIGURES: f32 = 6.0;
    /// Each has a description and one sum of money, as a debit and a credit do.
    pub const TWO_ENTRIES: f32 = 12.0;
    /// Each has a description, and figures in different columns.
    pub const TWO_DESCRIPTIONS: f32 = 5.0;
    /// Each has a label, with white space between the two.
    pub const TWO_LABELS: f32 = 9.0;
}

/// What a row lacks counts against the boundaries that make it one.
pub mod lack {
    pub const LABEL: f32 = -2.0;
    /// It has several cells and no amount, in a table of amounts.
    pub const AMOUNT: f32 = -2.5;
    /// It is one cell of words, and not a label, in a table of amounts.
    pub const EVERYTHING: f32 = -4.0;
}

/// Is text that lines up a table? The fewer its rules and figures, the more regular it must be.
pub mod verdict {
    /// Five rows of words make a table on their own.
    pub const DOUBT: f32 = -4.5;
    /// For each row with two cells or more, up to five.
    pub const FULL_ROW: f32 = 1.0;
    /// Rules that cross.
    pub const BOXED: f32 = 3.0;
    /// Rules across it, inside.
    pub const RULED: f32 = 2.5;
    /// Rules or shading above and below it.
    pub const FRAMED: f32 = 1.25;
    pub const FIGURES: f32 = 1.75;
    /// Three columns or more.
    pub const WIDE: f32 = 0.7;
    /// Wide, with four amounts or more.
    pub const LEDGER: f32 = 0.5;
    pub const DISTINCT_HEADER: f32 = 1.0;
    /// A ruled header over rows that are still to be filled in.
    pub const BLANK_FORM: f32 = 1.5;

    /// Lists side by side are painted so, and few tables are.
    pub const PAINTED_BY_COLUMNS: f32 = -3.0;
    pub const SPARSE: f32 = -6.0;
    /// The gaps of its lines fall in different places.
    pub const RAGGED: f32 = -6.0;
    pub const PROSE: f32 = -9.0;
    /// Its gaps are the stretched spaces of a paragraph.
    pub const JUSTIFIED: f32 = -12.0;
    pub const FORMULA: f32 = -6.0;
    pub const LIST: f32 = -12.0;
    pub const CONTENTS: f32 = -12.0;
    pub const SIGNATURES: f32 = -12.0;
}

/// Is the first table of a page the rest of the last one on the page before?
pub mod join {
    /// It takes the same header, or else both the same columns and a full page.
    pub const DOUBT: f32 = -7.0;
    pub const SAME_HEADER: f32 = 10.0;
    pub const SAME_COLUMNS: f32 = 5.0;
    /// Four columns or more fall in those of the first part, though their text is a little off.
    pub const LIKE_COLUMNS: f32 = 4.5;
    pub const REACHES_FOOT: f32 = 3.0;
    /// The first part is a header and nothing else.
    pub const AWAITS_ROWS: f32 = 3.0;
    pub const SAYS_CONTINUED: f32 = 3.0;
    pub const OTHER_HEADER: f32 = -12.0;
    /// It has words where the first part has figures.
    pub const OTHER_CONTENT: f32 = -12.0;
    /// A heading or a sentence stands between the two.
    pub const TEXT_BETWEEN: f32 = -24.0;
    /// After a page with room to spare, new text in the top margin is a heading.
    pub const NEW_RUNNING_HEAD: f32 = -4.0;
}

/// Is the first row of a table's continuation the rest of the last row before the page break?
pub mod cut_row {
    /// It takes two signs.
    pub const DOUBT: f32 = -5.5;
    pub const NO_LABEL: f32 = 3.0;
    /// Only one of the two has amounts.
    pub const ONE_SET_OF_AMOUNTS: f32 = 3.0;
    /// Most of a row's cells end above the break.
    pub const FEWER_CELLS: f32 = 2.0;
    pub const READS_ON: f32 = 4.0;
    pub const STACKED_FIGURES: f32 = -24.0;
}
