keep-going: true
rerun-incomplete: true
