# Written by `make references` from lib/lakesift/settings/. Make changes there.
# Every setting, with its default. Copy it, and use it with `--config FILE`; options outrank it.
# To change one, remove the # that stands directly before its name.

# linked: a sensitive fact must be about a person. cautious: topic and identifier suffice.
#policy: linked
# What BERT reads. fast: nothing. standard: doubtful candidates. thorough: every passage.
#depth: standard
# A folder that `lakesift train` wrote, in place of the shipped bundle.
#model: null
# What runs BERT in a scan: onnx or spark-nlp.
#engine: onnx
# Globs of the files to scan, such as `['*.pdf', 'hr/']`. Empty: all.
#include: []
# Globs of files to leave out. They outrank `include`.
#exclude: []
# Follow symbolic links, which are otherwise `unsupported`.
#follow_symlinks: false
# What holds for some paths, such as `[{paths: [hr/], columns: {diag_cd: health}}]`.
#rules: []

detection:
  # Moves a tag or a kind to another tier, such as `{nationality: sensitive}`.
  #tiers: {}
  # Findings kept for each tag. `tag_counts` is not capped.
  #findings_per_tag: 50
  # How many possible facts of a short document are candidates for BERT.
  #passage_budget: 24
  # Identifiers of your own, such as `[{kind: badge, regex: 'B-[0-9]{6}'}]`.
  #patterns: []
  # The same with words, such as `[{kind: ward, tag: health, words: [Haus 7]}]`.
  #word_lists: []
  # What is never a finding, and what no model reads.
  #allow:
    # Whatever their case, accents and punctuation.
    #values: []
    # RE2 patterns that match the whole value, in any case.
    #patterns: []

# How far one file may go before it is refused. A megabyte is 2^20 bytes.
limits:
  # Any file or member.
  #file_mb: 102400
  # From this size, Parquet, ORC, CSV, JSON Lines and plain text are read in parts.
  #split_mb: 64
  # What is not streamed: documents, pictures, a mail, HTML, notebooks, a file in a cell.
  #document_mb: 2048
  # One temporary copy, of a database or of a member that needs random access.
  #scratch_mb: 20480
  # All that is unpacked from one file.
  #expanded_mb: 204800
  # The same, as a multiple of the file's size. The first 256 MB are free.
  #expansion_ratio: 500
  # Levels of members.
  #nesting: 16
  # Members of one file, at every depth.
  #members: 1000000
  # One picture.
  #megapixels: 250
  # Pages and pictures of one document that go to OCR.
  #ocr_pages: 5000
  # The parser process. Enforced on Linux only.
  #memory_mb: 2048
  # Time without progress. A file may take any time while it keeps moving.
  #stall_seconds: 180

ocr:
  # If false, pictures are `unsupported`, and documents with any are `partial`.
  #enabled: true
  # Tesseract's names, such as `[deu, eng]`. Each costs time. Empty: chosen by script.
  #languages: []

formats:
  # Read authors, titles, EXIF, XMP, tables' footers, and who wrote a comment or change.
  #document_properties: true
  # Formats that do not trip `--fail-on unread`, such as `[mp4, mp3]`.
  #exempt_from_unread: []

# Credentials are no setting: they come from boto3's standard chain.
s3:
  # For a store other than AWS. Also `AWS_ENDPOINT_URL`.
  #endpoint_url: null
  # Null: boto3's.
  #region: null
  # Tries for one request, with back-off.
  #attempts: 6
  # For connecting, and for silence on a connection.
  #timeout_seconds: 30
  # Objects up to this size are fetched ahead.
  #prefetch_bytes: 1048576
  # How many at a time, for each task.
  #prefetch_objects: 8
  # In a versioned bucket, a scan also reads what was overwritten or deleted.
  #old_versions: true
  # Accept the charges for requests to requester-pays buckets, which refuse them otherwise.
  #requester_pays: false

# For a session that lakesift starts. One that the caller provides is used as it is.
spark:
  # Such as `spark://host:7077`. Null: all local cores, and no Spark for a small scan.
  #master: null
  # Spark's properties, such as `{spark.driver.memory: 8g}`.
  #conf: {}
  # Take the jars from here, and fetch none. Also `LAKESIFT_JARS`.
  #jars_folder: null
  # A mirror of Maven Central that needs no login. Also `LAKESIFT_MAVEN_REPOSITORY`.
  #maven_repository: null
  # ERROR, WARN, INFO or DEBUG shows Spark's log on standard error.
  #log_level: null

# How one scan goes about its work. Nothing here can change a verdict.
run:
  # Retries of one run share it. Null: a new one.
  #id: null
  # Read unchanged files again.
  #full: false
  # Take up no more files after this long, such as `90m` or `6h`.
  #max_time: null
  # Read at most this many more files of each dataset, and of each folder outside datasets.
  #sample: null
  # Remove the rows of a source that is now empty or gone.
  #allow_empty_source: false
  # The work between two commits, which is what a crash may cost.
  #batch_seconds: 300
  # The most files in one commit.
  #batch_files: 2000000
  # How long a silent scan keeps the lock.
  #lease_seconds: 60
  # How long the tables' old versions are kept.
  #retention_days: 7
  # A table with this many data files under 32 MB is compacted.
  #compact_after_files: 32
