# The rules of comparison.smk serve this study too.
