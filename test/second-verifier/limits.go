package main

// The limits of §11.
const (
	maxDocumentBytes   = 1 << 20
	maxManifestBytes   = 32 << 20
	maxRecordBytes     = 1 << 20
	maxFilesInRun      = 10_000
	maxFileBytes       = 16 << 30
	maxPathBytes       = 1024
	maxRecordValues    = 5_000_000
	maxNesting         = 64
	maxShortDocument   = 100_000 // characters, within which no document passes the limit on tokens
	maxDocumentTokens  = 300_000
	maxDocumentAliases = 100
	maxHeldFileBytes   = 16 << 20
	maxHeldRunBytes    = 64 << 20
	maxJSONValues      = 1_000_000

	maxSafeInteger = 1<<53 - 1
)
