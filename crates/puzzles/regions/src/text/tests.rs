use super::*;

/// The marked cells as ones, with a slash between rows.
fn read(mark: &str, text: &str) -> Result<String, String> {
    let selection = Selection::new(Some(mark), None, false).unwrap();
    let (marks, mut grid, mut rows) =
        (selection.marks(), GridFile::new(text.as_bytes(), selection), Vec::new());
    while let Some(Row::Bytes(row)) = grid.next_row().map_err(|error| error.to_string())? {
        rows.push(row.iter().map(|&cell| if marks.contains(cell) { '1' } else { '0' }).collect::<String>());
    }
    Ok(rows.join("/"))
}

#[track_caller]
fn all_agree(mark: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(read(mark, text).as_deref(), Ok("101/011"), "{text:?}");
    }
}

#[test]
fn spellings_of_one_grid_of_characters_agree() {
    all_agree(
        "@█",
        &[
            "@*@\n*@@",
            "2 3\r\n@*@ \r\n*@@\r\n\r\n0 0\r\n",
            "2\n@*@\n*@@",
            "@ * @\n* @ @\n",
            "@,*,@\n*,@,@\n",
            "  @*@\n\n  *@@\n",
            "＠＊＠\n＊＠＠",
            "█░█\n░██",
            "2 3\n@ @\n @@",
            "@[@\n]@@",
            "[\"@*@\", \"*@@\"]",
            "\"@*@\",\n\"*@@\"",
            "[['@*@'], ['*@@']]",
            "['@ * @',\n '* @ @']",
            "[[@, *, @], [*, @, @]]",
        ],
    );
}

#[test]
fn arrays_agree_as_programs_print_them() {
    all_agree(
        "1",
        &[
            "[[1,0,1],[0,1,1]]",
            "[[1 0 1]\n [0 1 1]]",
            "[[1. 0.\n  1.]\n [0. 1.\n  1.]]",
            "[[ True False  True]\n [False  True  True]]",
            "array([[1, 0, 1],\n       [0, 1, 1]], shape=(2, 3), dtype=uint8)",
            "tensor([[1., 0., 1.], [0., 1., 1.]], device='cuda:0')",
            "[[np.int64(1), np.int64(0), np.int64(1)], [0, 1, 1]]",
            "[array([1, 0, 1]), array([0, 1, 1])]",
            "[\n [\n  1,\n  0,\n  1\n ],\n [\n  0,\n  1,\n  1\n ]\n]",
            "Input: grid = [\n[\"1\",\"0\",\"1\"],\n[\"0\",\"1\",\"1\"]\n]",
            "int[][] g = new int[][] {{1, 0, 1}, {0, 1, 1}};",
            "{{'1','0','1'},{'0','1','1'}}",
            "((1, 0, 1), (0, 1, 1))",
            "[1 0 1; 0 1 1]",
            "[1, 0, 1],\n[0, 1, 1],",
            "vec![vec![1, 0, 1], vec![0, 1, 1]]",
            "2 3\n[[1,0,1],[0,1,1]]",
        ],
    );
}

#[test]
fn values_agree_as_spreadsheets_save_them() {
    all_agree(
        "1",
        &[
            "1.0 0.0 1.0\n0.0 1.0 1.0",
            "1.00e+00,0.00e+00,1.00e+00\n0.00e+00,1.00e+00,1.00e+00",
            "1,,1\n,1,1",
            "1\t\t1\n\t1\t1",
            "1,0;0,0;1,0\n0,5;1,0;1,0",
            "\"1\",\"0\",\"1\"\n\"0\",\"1\",\"1\"",
            "TRUE,FALSE,TRUE\nFALSE,TRUE,TRUE",
            "1,0,1,\n0,1,1,",
            "sep=,\n1,0,1\n0,1,1",
            "```csv\n1,0,1\n0,1,1\n```",
            "```\n101\n011\n```\n",
            " 1 10  1\n11  1  1",
            "1 -1 1\n-1 1 1",
            "| 1 | 0 | 1 |\n|---|---|---|\n| 0 | 1 | 1 |",
        ],
    );
    all_agree("1,2", &["1,0,2\n0,2,1", "102\n021", "1 12 2\n21 2 1.0"]);
    all_agree("12", &["1 0 2\n0 2 1", "12 1 12\n2 12 12"]);
    all_agree("1.0", &["1 0 1\n0 1 1"]);
    all_agree("land", &["land sea land\nsea land land"]);
    assert_eq!(read("255", "255 0\n0 255").as_deref(), Ok("10/01"));
}

#[test]
fn brackets_quotes_and_spaces_that_form_no_array_are_cells() {
    for (mark, text, cells) in [
        ("[]", "[].\n].[", "110/101"),
        ("\"", "\"\".\n\".\"", "110/101"),
        ("#", "[#]\n[.]", "010/000"),
        ("#", "[[#]#\n]..#[", "00101/00010"),
        ("#", "[ # ]\n# . #", "010/101"),
        ("1", "11 1\n1  1", "1101/1001"),
        ("#", "## #\n# ##", "1101/1011"),
        (",", "#,#\n,,#", "010/110"),
    ] {
        assert_eq!(read(mark, text).as_deref(), Ok(cells), "{text:?}");
    }
}

#[test]
fn a_mask_may_open_with_more_zeros_than_are_read_ahead() {
    let zeros = "0 0 0\n".repeat(OPENING_BYTES / 6);
    assert!(read("255", &format!("{zeros}0 255 2")).unwrap().ends_with("000/010"));
    let late = format!("2 0 0\n{zeros}0 255 2");
    assert!(read("255", &late).unwrap_err().contains("comma"));
    assert!(read("255,", &late).is_ok_and(|cells| cells.starts_with("000") && cells.ends_with("010")));
}

#[test]
fn doubtful_grids_are_refused_by_line() {
    for (text, line) in [
        ("@@\n@", 2),
        ("2 2\n@@", 2),
        ("1 1\n@\n@", 3),
        ("@\n@\n\n@", 4),
        (" @@\n@@ ", 2),
        ("@ @\n@@@", 2),
        ("3\n@@@\n@@@", 3),
        ("[[1,0],\n[1]]", 2),
        ("[[1,0],\n[1,1]", 2),
        ("[[1,0", 1),
        ("[[1 0 ... 1]]", 1),
        ("[[[1,0]],\n[[1,0]]]", 1),
        ("[[1,0]]\n[[1,0]]", 2),
        ("1.0 0.0\n1.0 0.0 1.0", 2),
    ] {
        assert!(read("@", text).is_err_and(|error| error.starts_with(&format!("line {line}:"))), "{text:?}");
    }
}
