"""First stage: a PDF, Word or text file becomes pages of placed words, or lines if it has no pages."""
