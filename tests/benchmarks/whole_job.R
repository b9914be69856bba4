# One job as an R user would do it, from the files of study_files.py to a table of results.
#
#     Rscript whole_job.R PEER SHEET OUT_TSV
suppressMessages({library(data.table); library(limma)})
arguments <- commandArgs(TRUE)
folder <- dirname(arguments[2])
sheet <- fread(arguments[2])

read_study <- function(row) {
  values <- as.matrix(fread(file.path(folder, sheet$data[row])), rownames = 1)
  list(values = values, case = fread(file.path(folder, sheet$samples[row]))$group == sheet$case[row])
}

as_counts <- function(study) {
  kept <- edgeR::filterByExpr(study$values, group = study$case)
  edgeR::calcNormFactors(edgeR::DGEList(study$values[kept, ]))
}

logs <- function(study) if (is.integer(study$values)) edgeR::cpm(as_counts(study), log = TRUE) else study$values

test <- function(study) {
  design <- model.matrix(~study$case)
  fit <- eBayes(lmFit(if (is.integer(study$values)) voom(as_counts(study), design) else study$values, design))
  effect <- fit$coefficients[, 2]
  cbind(effect, se = effect / fit$t[, 2], p = fit$p.value[, 2], z = zscoreT(fit$t[, 2], fit$df.total))
}

# Genes x studies, for the genes that most studies have.
by_gene <- function(tests, column) {
  seen <- table(unlist(lapply(tests, rownames)))
  genes <- names(seen)[seen > length(tests) / 2]
  values <- sapply(tests, function(one) one[match(genes, rownames(one)), column])
  `dimnames<-`(values, list(genes, sheet$study))
}

peers <- list(
  limma = function(studies) by_gene(lapply(studies, test), "z"),
  mashr = function(studies) { # its input; mashr.R does the rest
    z <- peers$limma(studies)
    replace(z, is.na(z), 0)
  },
  metap = function(studies) {
    p <- apply(by_gene(lapply(studies, test), "p"), 1, function(p) metap::sumlog(p[!is.na(p)])$p)
    cbind(p, fdr = p.adjust(p, "BH"))
  },
  metafor = function(studies) {
    tests <- lapply(studies, test)
    effect <- by_gene(tests, "effect")
    se <- by_gene(tests, "se")
    pooled <- function(g) unlist(metafor::rma(effect[g, ], sei = se[g, ], method = "DL")[c("b", "se", "pval")])
    t(sapply(seq_len(nrow(effect)), pooled))
  },
  GSA = function(studies) {
    sets <- lapply(strsplit(readLines(file.path(folder, "sets.gmt")), "\t"), `[`, -(1:2))
    sapply(studies, function(study) {
      x <- logs(study)
      GSA::GSA(x, study$case + 1, sets, rownames(x), resp.type = "Two class unpaired", nperms = 200)$pvalues.hi
    })
  },
  sva = function(studies) {
    values <- lapply(studies, logs)
    genes <- Reduce(intersect, lapply(values, rownames))
    sva::ComBat(do.call(cbind, lapply(values, function(x) x[genes, ])), rep(seq_along(values), sapply(values, ncol)))
  },
  fread = function(studies) cbind(length(studies))
)

result <- suppressWarnings(peers[[arguments[1]]](lapply(seq_len(nrow(sheet)), read_study)))
fwrite(as.data.frame(result), arguments[3], sep = "\t", row.names = TRUE)
